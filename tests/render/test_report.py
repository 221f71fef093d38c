import re
from dataclasses import replace
from html.parser import HTMLParser

import pytest

from dtviz.i18n import ENGLISH, Language
from dtviz.render.export import picture, report
from dtviz.render.export.report import Report, to_report
from dtviz.ui.state.workspace import sample_workspace
from dtviz.ui.use.downloads import report_of
from tests.exports import AWKWARD, case
from tests.ui.use.tables import in_use, sample, uploaded


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(html)
        self.text = "\n".join(self.texts)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.texts.append(data)


def page_of(used, t=ENGLISH):
    return Page(to_report(report_of(used, t), t=t))


def test_the_report_has_the_textbook_s_numbers():
    page = page_of(sample("play_tennis"))
    for text in (
        "Measured on the 14 rows that grew the tree.",
        "0.2467 ✓",
        "Accuracy against tree size",
        "Outlook = Sunny and Humidity = High",
        "Yes ⇔ (Outlook = Sunny ∧ Humidity = Normal) ∨ (Outlook = Overcast) ∨ (Outlook = Rain ∧ Wind = Weak)",
        "From Tom Mitchell",
        "Without pruning",
    ):
        assert text in page.text
    assert page.tags.count("svg") == 2  # the tree and the curve
    assert page.tags.count("figure") == 5  # and the gains at its three tests
    assert "details" not in page.tags


def test_the_bars_are_as_long_as_the_gains():
    html = to_report(report_of(sample("play_tennis"), ENGLISH))
    bars = re.findall(r'<th scope="row">(\w+)</th><td><div><i style="width: ([\d.]+)%', html)[:4]
    assert [name for name, _ in bars] == ["Outlook", "Humidity", "Wind", "Temperature"]
    lengths = [float(width) / float(bars[0][1]) * 0.2467 for _, width in bars]
    assert lengths == pytest.approx([0.2467, 0.1518, 0.0481, 0.0292], abs=0.0005)


def test_a_number_has_its_errors_means_and_no_classes():
    text = page_of(sample("cpu")).text
    assert all(word in text for word in ("Typical error against tree size", "R²", "Spread", "Cost-complexity pruning"))
    assert not any(word in text for word in ("Accuracy", "⇔", "Class weights"))


def test_costs_and_a_refit_are_stated():
    workspace = sample_workspace("credit-g").with_preset("cart").with_options(error_costs=(("bad", "good", 5.0),))
    text = page_of(in_use(replace(workspace, refit=True))).text
    assert all(word in text for word in ("Cost per row", "before the refit", "taking bad for good costs 5", "1,000"))


def test_it_follows_the_language():
    t = Language("pt-BR")
    html = to_report(report_of(sample("play_tennis"), t), t=t)
    assert '<html lang="pt-BR">' in html
    assert "0,2467" in html
    assert "100.0%" not in html


def test_users_text_stays_text_and_nothing_is_fetched_or_run(monkeypatch):
    monkeypatch.setattr(report, "MOST_RULES", 10_000)
    page = Page(to_report(Report("<script>x</script>{{ 1 }}", case("awkward id3")[0].model_)))
    assert not {"script", "b", "img", "link", "a", "iframe"} & set(page.tags)
    assert not {"src", "href", "xlink:href"} & page.attributes
    assert {"<script>x</script>{{ 1 }}", *AWKWARD} <= set(page.texts)


def test_a_large_tree_is_shortened_and_says_so():
    text = page_of(sample("credit-g")).text
    assert "The top of the tree" in text
    assert "Show the whole tree" in text
    assert "The 200 rules with the most rows are listed" in text


def test_without_the_converter_the_gains_stay_and_the_lack_of_curves_is_stated(monkeypatch):
    monkeypatch.setattr(picture, "can_convert", lambda: False)
    page = page_of(sample("play_tennis"))
    assert page.tags.count("svg") == 1
    assert "0.2467 ✓" in page.texts
    assert "vl-convert-python" in page.text


@pytest.mark.parametrize("table", ["x,y\na,Sim\n", "x,y\n1,Sim\n2,Sim\n"])
def test_one_leaf(table):
    assert "Sim ⇔ always" in page_of(uploaded(table, insisted=True)).texts
