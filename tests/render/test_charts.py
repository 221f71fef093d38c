import ast

from tests.paths import ROOT


def test_no_channel_is_written_as_a_string():
    """Each would cost more than the rest of its chart."""
    calls = [
        (path.name, call)
        for path in (ROOT / "dtviz" / "render" / "charts").glob("*.py")
        for call in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(call, ast.Call) and getattr(call.func, "attr", "") == "encode"
    ]
    assert len(calls) > 20
    written = [(name, word) for name, call in calls for word in call.keywords]
    assert [(name, word.lineno) for name, word in written if isinstance(word.value, ast.Constant | ast.JoinedStr)] == []
