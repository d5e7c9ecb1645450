import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexicons.lookup import MISSING, HashTable
from lexicons.tokens import Tokens

PIECES = [*"অআকখযড়বমরলসািেোৌ্ং়ঁ।০৯ aehowyZ5.,:)!#_'@/\n\u200d\ufe0f🎉😡মिÿ", "ে" + "া", "www.", "01712345678"]
TEXTS = st.one_of(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.text(max_size=25))


def written(text):
    tokens = Tokens([text])
    return tokens.as_written(np.arange(len(tokens)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("কিছুক্ষণের মধ্যেই পৌঁছাচ্ছি", ["কিছুক্ষণের", "মধ্যেই", "পৌঁছাচ্ছি"]),
        ("ভালো।চলুন", ["ভালো", "।", "চলুন"]),
        ("র\u200d্যালি হবে", ["র\u200d্যালি", "হবে"]),
        ("সকাল ১০টায়, 4tay", ["সকাল", "১০", "টায়", ",", "4", "tay"]),
        ("#পিঠা_উৎসব #Dhaka", ["পিঠা", "উৎসব", "Dhaka"]),
        ("দারুণ🎉🎂👍🏽:)", ["দারুণ", "🎉", "🎂", "👍🏽", ":)"]),
        ("BNPর ‘সভা’ মেলা’য়", ["BNP", "র", "সভা", "মেলা’য়"]),
        ("দেখুন https://example.org/a?b=1 @someone ঠিক", ["দেখুন", "ঠিক"]),
        ("", []),
    ],
)
def test_text_is_cut_into_these_tokens(text, expected):
    assert written(text) == expected


@pytest.mark.parametrize(
    "spellings",
    [
        "বি\u09dfে বিয\u09bcে",
        "লোক লে\u09beক",
        "র\u200d্যালি র্যালি র\u200c্যালি",
        "শহীদ শহিদ",
        "২০২৬ 2026",
        "Rally rally 𝐑𝐚𝐥𝐥𝐲",
    ],
)
def test_spellings_that_read_alike_are_one_token(spellings):
    tokens = Tokens([spellings])
    assert len(tokens) == len(spellings.split())
    assert len(set(tokens.identities.tolist())) == 1


@pytest.mark.parametrize(
    "spellings",
    [
        "মিছিল michil misil micil",
        "মানববন্ধন manobbondhon manobondhon",
        "বিক্ষোভ bikkhov bikhob",
        "ওয়াজ waz owaj waaz oaj",
        "দোয়া doa dowa doya",
        "বিয়ে biye bie",
        "হবে hobe hbe",
        "কৃষক krishok krisok",
        "ডিসেম্বর disembor",
        "বিশ্ব bissho biswo",
    ],
)
def test_a_word_sounds_the_same_in_both_scripts(spellings):
    assert len(set(Tokens([spellings]).sounds.strings)) == 1


def test_different_words_and_emoji_stay_apart():
    tokens = Tokens(["মেলা ঝামেলা হামলা মামলা আজ ওয়াজ 1 11"])
    assert len(set(tokens.sounds.hashes.tolist())) == 8
    assert len(set(Tokens(["🎉 😡 প্রতিষ্ঠাবার্ষিকীতে প্রতিষ্ঠাবার্ষিকীর"]).identities.tolist())) == 4


@given(st.lists(TEXTS, max_size=5))
def test_a_text_has_the_same_tokens_in_any_batch(texts):
    batch, alone = Tokens(texts), [Tokens([text]) for text in texts]
    assert np.diff(batch.bounds).tolist() == [len(tokens) for tokens in alone]
    assert batch.identities.tolist() == [value for tokens in alone for value in tokens.identities.tolist()]
    assert batch.sounds.strings == [sound for tokens in alone for sound in tokens.sounds.strings]


@given(TEXTS)
def test_every_token_has_a_spelling_a_sound_and_its_own_span(text):
    tokens = Tokens([text])
    assert len(tokens.spellings.strings) == len(tokens.sounds.strings) == len(tokens)
    starts, ends = tokens.spans(np.arange(len(tokens)))
    assert (starts < ends).all()
    assert (ends[:-1] <= starts[1:]).all()
    assert (ends <= len(tokens.texts[0])).all()


@given(st.lists(st.sampled_from(["\u09dfা", "\u09dc", "\u09ddি", "কো", "মৌ", "র্ক", " ", "é"])).map("".join))
def test_unicode_normal_forms_give_the_same_tokens(text):
    forms = Tokens([text]), Tokens([unicodedata.normalize("NFC", text)]), Tokens([unicodedata.normalize("NFD", text)])
    assert len({tuple(tokens.spellings.strings) for tokens in forms}) == 1


@given(st.lists(st.integers(1, 60), max_size=40))
def test_the_hash_table_gives_each_key_its_first_value(keys):
    table = HashTable(np.array(keys, np.uint64), np.arange(len(keys)))
    expected = [keys.index(key) if key in keys else MISSING for key in range(1, 61)]
    assert table.get(np.arange(1, 61, dtype=np.uint64)).tolist() == expected


def _all_of(tokens):
    every = np.arange(len(tokens))
    return list(tokens.texts), tokens.bounds.tolist(), tokens.identities.tolist(), tokens.as_written(every)


@given(st.lists(st.tuples(TEXTS, st.booleans()), max_size=6))
def test_some_texts_of_a_batch_have_the_tokens_that_they_have_alone(marked):
    part = Tokens([text for text, _ in marked]).of_texts(np.flatnonzero([chosen for _, chosen in marked]))
    assert _all_of(part) == _all_of(Tokens([text for text, chosen in marked if chosen]))


def test_a_large_batchs_vocabulary_is_small_and_gives_back_every_token():
    alike_at_both_ends = [f"{'ab' * 8}{middle}{'cd' * 4}" for middle in ("kl", "mn")]
    tokens = Tokens([f"মেলা {number} 🎉 😡 {' '.join(alike_at_both_ends)}" for number in range(2000)])
    words, numbers = tokens.vocabulary
    assert len(words) < len(tokens) * 0.7
    assert (words.identities[numbers] == tokens.identities).all()
    assert np.array(words.sounds.strings)[numbers].tolist() == tokens.sounds.strings
