"""The phonemes that Kokoro gets for names, heteronyms, accented words and noises."""

import pytest

import makolet
from helpers import plan_of, run, write
from makolet.languages.english import espeak, names
from makolet.languages.english.heteronyms.choosing import HeteronymModel
from makolet.languages.english.heteronyms.features import Context
from makolet.languages.english.heteronyms.readings import sounds_by_use
from makolet.training.heteronym_data import read_homographs


def symbols(text):
    (segment,) = plan_of(text).segments
    return " ".join(request.input for request in segment.requests)


@pytest.mark.parametrize(
    ("text", "sounds"),
    [
        (
            "Karen met Leah, Meyer and Schneider at Bloomberg.",
            "kˈɛɹən lˈiə mˈIəɹ ʃnˈIdəɹ blˈumbəɹɡ",
        ),
        ("We asked Maria and Beth's son.", "məɹˈiə bˈɛθs"),
        ("She wound a bandage round the wound.", "wˈWnd wˈund"),
        ("They record a new record each year.", "ɹəkˈɔɹd ɹˈɛkəɹd"),
        ("So that makes perfect sense.", "pˈɜɹfəkt"),
        ("The kit consists of two parts.", "kənsˈɪsts"),
        ("Read Chapter XX tonight.", "ɹˈid"),
        ("The card I used to pay was blocked.", "jˈuzd"),
        ("The house I used to live in.", "jˈust lˈɪv"),
        ("It was an inside job, so go inside.", "ˈɪnsˌId ɪnsˈId"),
        ("She is drawing a map.", "dɹˈɔɪŋ"),
        ("Send your résumés, then resume work.", "ɹˈɛzəmˌAz ɹəzˈum"),
        ("We had rosé and pâté.", "ɹOzˈA pɑtˈA"),
        ("El Niño hit.", "nˈinjO"),
        ("Wałęsa met Dvořák.", "vɑwˈɛnsɑ ɹʒɑk"),
        ("Beyoncé’s show.", "biˈɑnsˌAz"),
        ("The U.S.'s policy.", "ˈɛsᵻz"),
        ("Hmm, hm. Mm-hmm.", "hˈʌm, hˈʌm ˈʌm hˈʌm"),
        ("Shh, ugh, brr. Pfft.", "ʃː, ˈʌɡ bˈɜɹ pft"),
        ("Nooo, it is goood.", "nˈO, ɡˈʊd"),
        ("That was FUN over SSH.", "fˈʌn ˌɛsˌɛsˈAʧ"),
    ],
)
def test_these_sounds_come_in_this_order(text, sounds):
    rest = symbols(text)
    for sound in sounds.split():
        assert sound in rest
        rest = rest.partition(sound)[2]


def test_a_guess_that_the_dictionary_agrees_with_keeps_its_symbols():
    guess = espeak.guess("Weinberg")
    assert guess != names.listed_sounds("Weinberg")[0]
    assert names.look_up("Weinberg") == guess


def test_an_accented_word_leaves_espeak_reading_english():
    before = espeak.guess.__wrapped__("blorpington")
    symbols("We went to Łódź.")
    assert espeak.guess.__wrapped__("blorpington") == before


def test_the_dictionary_of_names_is_fetched_before_a_name_needs_it():
    names.dictionary_file.cache_clear()
    symbols("The shop is open.")
    assert names.dictionary_file.cache_info().currsize == 1


def test_training_learns_from_both_data_sets():
    pytest.importorskip("sklearn")
    write(
        "data/wordids.tsv",
        "homograph\twordid\tpronunciation\nlead\tmetal\t'lɛd\nlead\tguide\t'liːd\n",
    )
    rows = ["lead\tmetal\tThé lead pipe.\t5\t9", "lead\tguide\tThé lead singer.\t5\t9"] * 5
    write("data/train/lead.tsv", "\n".join(["homograph\twordid\tsentence\tstart\tend", *rows]))
    blocks = [
        f"# text = {first} walk\n1\t{first}\t_\t_\t{tags[0]}\t_\n2\twalk\t_\t_\t{tags[1]}\t_\n"
        for first, *tags in [("We", "PRP", "VBP"), ("The", "DT", "NN")] * 5
    ]
    write("tree.conllu", "\n".join(blocks))
    run("train", "heteronyms", "data", "tree.conllu", write("p.txt", "Close/VERB it."), "-o", "out")
    model = HeteronymModel.load(write("out/_", "").parent)

    def said(before, word, *after):
        return model.likeliest(Context(word, [before], after), sounds_by_use(word))

    assert (said("Thé", "lead", "pipe"), said("Thé", "lead", "singer")) == ("lˈɛd", "lˈid")
    assert (said("We", "record"), said("The", "record")) == ("ɹəkˈɔɹd", "ɹˈɛkəɹd")


def test_a_folder_without_the_data_is_named(tmp_path):
    with pytest.raises(makolet.MakoletError, match=r"wordids\.tsv"):
        list(read_homographs(tmp_path, "train"))
