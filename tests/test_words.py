import pytest

from memkeeper.search.words import terms, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Round MAX_RETRIES, v2", ["round", "max", "retries", "v2"]),
        ("Café cafe\u0301 Straße", ["cafe", "cafe", "strasse"]),
        ("Мой платёж", ["мой", "платёж"]),
        ("缓存用Redis", ["缓", "存", "用", "redis"]),
        ("ﾃﾞﾌﾟ 배포", ["デ", "プ", "배", "포"]),
        ("भुगतान नहीं।", ["भुगतान", "नहीं"]),
    ],
)
def test_words_in_each_script(text, expected):
    assert words(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Add the rendering of 300 invoices, as rendered", ["render", "invoic", "render"]),
        ("`logAudit` in src/db", ["log", "audit"]),
        ("Redis请求超时", ["redi", "请求", "求超", "超时"]),
    ],
)
def test_terms_say_what_a_text_is_about(text, expected):
    assert terms(text) == expected
