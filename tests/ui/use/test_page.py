import pytest

from tests.ui.visit import checked, text, upload, visit


@pytest.mark.parametrize(("sample", "has_blanks"), [("vote", True), ("play_tennis", False)])
def test_fractions_of_rows_in_the_rules_are_explained(sample, has_blanks):
    assert ("counts in several rules, as fractions" in text(visit("use", sample=sample))) == has_blanks


def test_with_many_classes_the_preview_has_the_predicted_one_s_probability():
    rows = [f"v{number},{name}" for number in range(6) for name in (f"c{number}", f"c{number}", "odd")]
    app = upload(visit("use", mode="file"), "\n".join(["a,y", *rows]))
    shown = checked(app.button(key="use-own").click().run()).dataframe[0].value
    assert list(shown.columns[:3]) == ["Predicted y", "Probability", "Rule number"]
    assert shown["Probability"].tolist() == [0.667] * 18
