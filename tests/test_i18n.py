import ast
import re

import pytest

from dtviz.i18n import ENGLISH, PLACEHOLDER, Language, msg, nearest_language, plural
from tests import catalogues

BRAZIL, PORTUGAL = Language("pt-BR"), Language("pt-PT")
# Streamlit's calls whose first argument the user reads.
WORDED = {
    *("button", "caption", "checkbox", "download_button", "error", "expander", "file_uploader", "info", "markdown"),
    *("multiselect", "number_input", "pills", "popover", "radio", "segmented_control", "selectbox", "slider"),
    *("spinner", "success", "text_area", "text_input", "toggle", "warning", "heading", "working", "segments"),
}
ONLY_IN_BRAZIL = (
    "arquivo|planilha|acurácia|treinamento|aprendizado|ausente|salv[aeo]r?|baix[ae]r|você|tela|configurações"
)
ONLY_IN_PORTUGAL = "ficheiro|folha de cálculo|taxa de acerto|treino|em falta|descarreg\\w+|definições|ecrã"


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.fixture(scope="module")
def messages():
    return {forms(message.id)[0]: forms(message.id) for message in catalogues.messages()}


def test_every_message_is_translated(messages):
    wording = {forms(entry.id)[0]: forms(entry.string) for entry in catalogues.catalogue("pt_BR")}
    assert len(messages) > 300
    assert [id for id, english in messages.items() if sum(map(bool, wording.get(id, ()))) != len(english)] == []


@pytest.mark.parametrize("name", ["pt_BR", "pt_PT"])
def test_each_translation_is_in_use_and_has_its_messages_values(name, messages):
    for entry in catalogues.catalogue(name):
        if entry.id:
            assert messages.get(forms(entry.id)[0]) == forms(entry.id)
            for english, translated in zip(forms(entry.id), forms(entry.string), strict=True):
                assert set(PLACEHOLDER.findall(translated)) == set(PLACEHOLDER.findall(english)), english


def test_no_words_get_past_the_catalogues():
    strays = []
    for path, name, call in catalogues.calls():
        if call.args:
            first = call.args[0]
            parts = (first.body, first.orelse) if isinstance(first, ast.IfExp) else ()
            chosen = any(isinstance(part, ast.Constant) for part in parts)
            built = name in catalogues.KEYWORDS and (chosen or isinstance(first, ast.JoinedStr | ast.BinOp))
            bare = name in WORDED and isinstance(first, ast.Constant) and any(map(str.isalpha, str(first.value)))
            strays += [f"{path}:{call.lineno}"] * (built or bare)
    assert strays == []


def test_the_lectures_terms():
    assert [t("Gain ratio") for t in (BRAZIL, PORTUGAL)] == ["Razão de ganho"] * 2
    assert [t("Accuracy") for t in (BRAZIL, PORTUGAL)] == ["Acurácia", "Taxa de acerto"]
    assert [t("Missing values") for t in (BRAZIL, PORTUGAL)] == ["Valores ausentes", "Valores em falta"]


def test_numbers_follow_the_language():
    message = msg("{a} {b:.4f} {c:.1%} {d}", a=12345, b=0.24675, c=0.5, d=2.5)
    assert [str(message), BRAZIL(message)] == ["12,345 0.2468 50.0% 2.5", "12.345 0,2468 50,0% 2,5"]
    assert ENGLISH.number(-1e-9, 4) == "0.0000"


def test_plurals_and_lists():
    assert [BRAZIL(plural("{n} row", "{n} rows", n)) for n in (1, 2.5)] == ["1 linha", "2,5 linhas"]
    assert BRAZIL(msg("{names}", names=["a", "b", "c"])) == "a, b e c"


def test_a_message_that_is_also_a_plural_has_one_wording():
    assert [BRAZIL(msg("{n} more", n=3)), BRAZIL(plural("{n} more", "{n} more", 3))] == ["mais 3", "mais 3"]


def test_messages_inside_f_strings_are_found(messages):
    assert messages["{n} value"] == ["{n} value", "{n} values"]


def test_portugal_holds_only_what_differs():
    brazil = catalogues.catalogue("pt_BR")
    same = [entry.id for entry in catalogues.catalogue("pt_PT") if entry.id and entry.string == brazil[entry.id].string]
    assert same == []


@pytest.mark.parametrize(("language", "words"), [(BRAZIL, ONLY_IN_PORTUGAL), (PORTUGAL, ONLY_IN_BRAZIL)])
def test_neither_country_gets_the_others_words(language, words, messages):
    values = lambda id: {name: 2 for name, *_ in PLACEHOLDER.findall(" ".join(messages[id]))}  # noqa: E731
    texts = [language(id, **values(id)) for id in messages]
    assert [text for text in texts if re.search(rf"\b({words})s?\b", text, re.IGNORECASE)] == []


def test_a_preposition_merges_with_the_roots_article():
    paths = BRAZIL("the root"), "x = a raiz"
    assert [BRAZIL("At {path}", path=path) for path in paths] == ["Na raiz", "Em x = a raiz"]
    assert PORTUGAL("Thresholds at {path}", path=PORTUGAL("the root")) == "Limiares na raiz"


def test_a_value_with_braces_stays_text():
    assert ENGLISH("{a} {b}", a="{b}", b="{0.__class__}") == "{b} {0.__class__}"


@pytest.mark.parametrize(
    ("tag", "code"),
    [("pt-BR", "pt-BR"), ("pt", "pt-BR"), ("pt-PT", "pt-PT"), ("pt-AO", "pt-PT"), ("de", "en"), (None, "en")],
)
def test_the_browsers_language(tag, code):
    assert nearest_language(tag).code == code
