import numpy as np
import pytest

from mdp_kit import Math, Text, number, sentences, tag
from mdp_kit.words import Translator

say = Translator({"en": {}, "zh": {"It is {v:.1f}.": "它是 {v:.1f}。", "Yes.": "是。"}})


@pytest.mark.parametrize(
    ("value", "spec", "shown"),
    [(-5.074, ".2f", "−5.07"), (-0.001, ".2f", "0.00"), (-0.001, ".0%", "0%"), (7, "d", "7")],
)
def test_numbers_have_a_true_minus_and_no_negative_zero(value, spec, shown):
    assert number(value, spec) == shown


def test_an_array_of_no_dimensions_is_a_number_too():
    assert number(np.where(True, -1.5, 0)) == "−1.50"


def test_values_that_differ_only_in_their_last_bits_print_alike():
    assert number(9.025 - 4e-15) == number(9.025 + 4e-15)


def test_sentences_are_spaced_as_each_language_spaces_them():
    both = sentences(Text("It is {v:.1f}.").format(v=-2), Text("Yes."))
    assert say.plain(both) == {"en": "It is −2.0. Yes.", "zh": "它是 −2.0。是。"}


def test_an_inline_translation_needs_no_catalog():
    assert say.plain(Text("Slip", zh="打滑")) == {"en": "Slip", "zh": "打滑"}


def test_what_fills_a_gap_stays_text():
    typed = "<img src=x> $a_1$ {v}"
    assert say.html(Text("Got {x}").format(x=typed)) == "Got &lt;img src=x&gt; $a_1$ {v}"


def test_symbols_are_typeset_and_tagged():
    assert say.html(tag("V", Math("V_h < max"))) == (
        '<span data-term="V"><span class="symbols">'
        "<i>V</i><sub><i>h</i></sub> &lt; max</span></span>"
    )
