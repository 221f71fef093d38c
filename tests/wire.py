"""A user without a browser: speaks Streamlit's protocol to a server that `driver.server` started.

It costs little, so thirty fit on one machine, and unlike AppTest it runs fragments and can interrupt a run.
"""

import json
import re

import requests
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

PATIENCE = 300  # seconds


class Control:
    def __init__(self, kind, proto, fragment):
        self.kind, self.proto, self.fragment = kind, proto, fragment
        self.id = getattr(proto, "id", "")
        self.key = self.id.split("-", 2)[-1]  # ids read $$ID-digest-key


class User:
    def __init__(self, address, locale="en-US", query="", page="", kept=None):
        """`kept` is that of an earlier User in the same tab."""
        self.address, self.locale, self.query = address, locale, query
        self.kept = kept or {"record": None, "files": {}}
        self.http = requests.Session()
        self.http.trust_env = False
        # The server may close an idle connection just as it is used again. Only a browser would then retry.
        self.http.headers["Connection"] = "close"
        self.http.get(f"{address}/_stcore/health", timeout=PATIENCE)
        self.token = self.http.cookies["_streamlit_xsrf"]
        self.session, self.page, self.pages, self.shown, self.heard = "", "", {}, {}, []
        self.last_upload = None
        self.greeted = False
        self.connect()
        self.ask(page_name=page)
        self.wait()

    def connect(self):
        """A second time, it takes up the same session, as a browser does after losing the connection."""
        self.socket = connect(
            f"{self.address.replace('http', 'ws')}/_stcore/stream",
            subprotocols=["streamlit", self.token, *([self.session] if self.session else [])],
            additional_headers={"Cookie": f"_streamlit_xsrf={self.token}"},
            proxy=None,
            max_size=None,
            ping_interval=None,
        ).__enter__()

    def close(self):
        self.socket.close()

    def ask(self, *states, fragment="", **more):
        """Start a run, and do not wait for it."""
        message = BackMsg()
        run = message.rerun_script
        run.query_string, run.page_script_hash, run.fragment_id = self.query, self.page, fragment
        run.context_info.locale, run.context_info.url = self.locale, self.address
        run.widget_states.widgets.extend(states)
        for name, value in more.items():
            setattr(run, name, value)
        self.socket.send(message.SerializeToString())

    def wait(self):
        """Until a run has ended by itself. Fails if it drew a traceback."""
        fresh = set()
        while True:
            message = self._receive()
            if message.HasField("new_session"):
                fresh = set()
            elif message.HasField("delta"):
                fresh.add(tuple(message.metadata.delta_path))
                rerun = message.delta.fragment_id
            elif message.HasField("script_finished") and message.script_finished != message.FINISHED_EARLY_FOR_RERUN:
                break
        whole = message.script_finished != message.FINISHED_FRAGMENT_RUN_SUCCESSFULLY
        self.shown = {
            path: control
            for path, control in self.shown.items()
            if path in fresh or not (whole or (fresh and control.fragment == rerun))
        }
        errors = [(error.proto.message, error.proto.stack_trace[-3:]) for error in self.controls("exception")]
        assert not errors, errors
        self._keep()

    def _keep(self):
        """What keeper.js does, for one tab."""
        keepers = [control for control in self.controls("bidi_component") if control.key.startswith("keeper")]
        sent = sorted((json.loads(control.proto.json) for control in keepers), key=lambda data: data["serial"])
        request = sent[-1]["request"]
        if request and request["kind"] == "greet" and not self.greeted:
            self.greeted = True
            if request["awaited"] or self.kept["record"]:
                own = self.kept if self.kept["record"] else None
                self.tell(self.keyed("keeper"), "answer", {"number": request["number"], "own": own, "offers": []})
                return
        for data in sent:
            self.kept = {"record": data["record"], "files": self.kept["files"] | data["files"]}

    def wait_for_start(self):
        self._receive("delta")

    def _receive(self, answer=None):
        while True:
            self.heard.append(data := self.socket.recv(PATIENCE))
            message = ForwardMsg.FromString(data)
            match message.WhichOneof("type"):
                case "new_session":
                    self.session = message.new_session.initialize.session_id
                case "navigation":
                    self.page = message.navigation.page_script_hash
                    listed = [page for page in message.navigation.app_pages if not page.is_hidden]
                    self.pages = {page.url_pathname or "explore": page.page_script_hash for page in listed}
                case "page_info_changed":
                    self.query = message.page_info_changed.query_string
                case "delta" if (part := message.delta.WhichOneof("type")) in ("new_element", "add_block"):
                    holder = getattr(message.delta, part)
                    kind = holder.WhichOneof("type")
                    control = Control(kind, kind and getattr(holder, kind), message.delta.fragment_id)
                    self.shown[tuple(message.metadata.delta_path)] = control
            if answer is None or message.HasField(answer):
                return message

    def controls(self, *kinds):
        return [control for _, control in sorted(self.shown.items()) if control.kind in kinds]

    def keyed(self, key):
        return next(control for control in self.shown.values() if control.id and control.key == key)

    def html(self):
        return "\n".join(control.proto.body for control in self.controls("html"))

    def figures(self):
        row = re.findall(r'<dl class="figures".*?</dl>', self.html())[0]
        return dict(re.findall(r"<dt>(.*?)</dt><dd>(.*?)</dd>", row))

    def set(self, control, wait=True, **value):
        control = self.keyed(control) if isinstance(control, str) else control
        self.ask(WidgetState(id=control.id, **value), fragment=control.fragment)
        if wait:
            self.wait()

    def go(self, page):
        self.page, self.query = self.pages[page], ""
        self.ask()
        self.wait()

    def upload(self, name, data, control="upload", wait=True):
        request = BackMsg(file_urls_request={"request_id": name, "file_names": [name], "session_id": self.session})
        self.socket.send(request.SerializeToString())
        (urls,) = self._receive("file_urls_response").file_urls_response.file_urls
        headers = {"X-Xsrftoken": self.token}
        self.http.put(self.address + urls.upload_url, files={name: (name, data)}, headers=headers).raise_for_status()
        if self.last_upload:  # the browser deletes the file that it replaces
            self.http.delete(self.address + self.last_upload, headers=headers)
        self.last_upload = urls.delete_url
        file = {"name": name, "size": len(data), "file_id": urls.file_id, "file_urls": urls}
        self.set(control, wait, file_uploader_state_value={"uploaded_file_info": [file]})

    def download(self, control):
        if not control.proto.deferred_file_id:
            return self._fetch(control.proto.url)
        asked = {"request_id": "1", "session_id": self.session}
        request = BackMsg(
            backend_operation_request=asked | {"deferred_file": {"file_id": control.proto.deferred_file_id}}
        )
        self.socket.send(request.SerializeToString())
        answer = self._receive("backend_operation_response").backend_operation_response
        assert not answer.error_msg, answer.error_msg
        return self._fetch(answer.deferred_file.url)

    def _fetch(self, path):
        response = self.http.get(self.address + path, timeout=PATIENCE)
        response.raise_for_status()
        return response.content

    def tell(self, component, event, value):
        """What one of our components sends."""
        trigger = json.dumps([{"event": event, "value": value}])
        state = WidgetState(id=_make_trigger_id(component.id, "events"), json_trigger_value=trigger)
        self.ask(state, fragment=component.fragment)
        self.wait()

    def click_tree(self, tree, choose, event="pick", **more):
        """`choose` takes one of the places that are drawn."""
        data = json.loads(tree.proto.json)
        place = [int(part) for part in choose(re.findall(r'data-place="([\d:]+)"', data["svg"])).split(":")]
        request = {"identity": data["identity"], "room": [680, 520], "number": data["answered"] + 1}
        self.tell(tree, event, request | {"place": place, "node": place[0]} | more)
