import pytest

from authoring.rules.text.codes import codes_among


@pytest.mark.parametrize(
    ("label", "codes", "names"),
    [
        ("Canada", ["CA", "ca", "CAN", "Can.", "CDN", "C.A.", "🇨🇦", "ISO 3166-1:CA"], ["ᑲᓇᑕ"]),
        ("France", ["fr", "FR", "FRA"], ["French Republic"]),
        ("Portugal", ["PT", "PRT", "🇵🇹"], ["Portuguese Republic"]),
        ("United States", ["us", "🇺🇸"], ["US", "U.S.", "USA", "United States of America", "США"]),
        ("South Korea", ["KOR", "KR", "🇰🇷"], ["ROK", "Republic of Korea"]),
        ("Estonian", ["et", "est"], []),
        ("helium", ["He"], ["element 2"]),
        ("gold", [], ["Au"]),
        ("California", ["CA"], []),
        ("Volkswagen", [], ["VW"]),
        ("Kanye West", [], ["Ye"]),
        ("Twitter", [], ["X"]),
        ("television", [], ["TV"]),
        ("gymnasium", [], ["gym"]),
        ("唐朝", [], ["唐"]),
        ("phosphorus", ["P"], []),
        ("加拿大", ["加", "🇨🇦"], ["村国"]),
        ("Massachusetts Institute of Technology", [], ["MIT", "M.I.T."]),
        ("United Nations", ["🇺🇳"], ["UN"]),
        ("trinitrotoluene", [], ["TNT"]),
        ("Committee for State Security", [], ["KGB"]),
        ("Japanese yen", [], ["yen"]),
        ("Xi Jinping", [], ["Xi"]),
        ("Samson", [], ["Sam"]),
        ("Steve Wozniak", [], ["Woz"]),
        ("The Hype", [], ["U2"]),
        ("गाय", [], ["गौ"]),
        ("!!!", [], ["!!!"]),
    ],
)
def test_codes_are_told_from_short_names(label, codes, names):
    assert codes_among([*codes, *names], [label]) == codes
