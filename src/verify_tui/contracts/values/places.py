"""Countries, states and cities by any of their names."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache, lru_cache


@dataclass(frozen=True)
class Place:
    name: str
    within: "Place | None" = None
    is_city: bool = False

    def __str__(self) -> str:
        return self.name

    def lies_in(self, other: "Place") -> bool:
        return self == other or (self.within is not None and self.within.lies_in(other))

    @property
    def jurisdiction(self) -> "Place":
        """A city has the law of what it lies in."""
        return self.within if self.is_city and self.within else self


@dataclass(frozen=True)
class Mention:
    place: Place
    start: int
    end: int


# Hong Kong, Macau and Taiwan each have their own law, so none of them lies in the PRC for our purposes.
_NAMED = {
    "PRC (mainland China)": "PRC|P.R.C.|P.R. China|China|Chinese|mainland China|mainland Chinese|mainland|"
    "People's Republic of China|Peoples Republic of China|中华人民共和国|中華人民共和國|中国|中國|中国大陆|内地|大陆",
    "Hong Kong": "HK|HKSAR|Hongkong|香港|中国香港|中华人民共和国香港",
    "Macau": "Macao|澳门|澳門|中国澳门|中华人民共和国澳门",
    "Taiwan": "Taiwanese|Republic of China|R.O.C.|台湾|臺灣|中国台湾",
    "United States": "US|U.S.|USA|U.S.A.|United States of America|American|美国",
    "United Kingdom": "UK|U.K.|British|Great Britain|Britain|英国",
    "England and Wales@United Kingdom": "England|English|England & Wales|Wales|英格兰",
    "Scotland@United Kingdom": "Scots|Scottish",
    "Northern Ireland@United Kingdom": "",
    "US Virgin Islands@United States": "U.S. Virgin Islands|United States Virgin Islands",
    "British Virgin Islands": "BVI",
    "South Korea": "Korea|Korean|韩国",
    "Netherlands": "Dutch|Holland",
    "United Arab Emirates": "UAE",
    "Russia": "Russian|Russian Federation",
    "Turkey": "Turkish|Türkiye",
    "Czechia": "Czech|Czech Republic",
    "Cayman Islands": "Cayman",
    "Mexico": "United States of Mexico|United Mexican States|Mexican United States|Estados Unidos Mexicanos",
    "Brazil": "United States of Brazil",
    "Georgia (the country)": "Georgian|Republic of Georgia|country of Georgia|Georgia country|Sakartvelo",
}
_MORE_NAMES = (
    "Australia:Australian|澳大利亚 Austria:Austrian Belgium:Belgian Brazil:Brazilian Canada:Canadian|加拿大 "
    "Colombia:Colombian Denmark:Danish Finland:Finnish France:French|法国 Germany:German|德国 Greece:Greek "
    "India:Indian "
    "Indonesia:Indonesian Ireland:Irish Israel:Israeli Italy:Italian Japan:Japanese|日本 Malaysia:Malaysian "
    "Mexico:Mexican Norway:Norwegian Poland:Polish Portugal:Portuguese Singapore:Singaporean|新加坡 Spain:Spanish "
    "Sweden:Swedish Switzerland:Swiss|瑞士 Thailand:Thai New_York:NY|N.Y.|纽约 California:Californian|加州|加利福尼亚 "
    "Delaware:特拉华 Nevada:内华达 Texas:Texan South_Africa:South_African District_of_Columbia:Washington,_D.C.|"
    "Washington_D.C.|Washington,_DC|Washington_DC"
)
_CITIES = (
    "PRC (mainland China):Beijing|北京,Shanghai|上海,Shenzhen|深圳,Guangzhou|广州,Hangzhou|杭州,Guangdong|广东,Tianjin;"
    "England and Wales:London|伦敦;France:Paris;Switzerland:Geneva,Zurich;Sweden:Stockholm;Japan:Tokyo;"
    "Italy:Milan,Rome;"
    "South Korea:Seoul;Germany:Frankfurt,Munich,Berlin,Hamburg;Austria:Vienna;Netherlands:Amsterdam,The Hague;"
    "Belgium:Brussels;Spain:Madrid;Ireland:Dublin;Israel:Tel Aviv;India:Mumbai,New Delhi;Taiwan:Taipei;"
    "United Arab Emirates:Dubai,Abu Dhabi,Sharjah;Georgia (the country):Tbilisi,Batumi,Kutaisi;Mexico:Mexico City;"
    "Ontario:Toronto;British Columbia:Vancouver;Quebec:Montreal;New South Wales:Sydney;"
    "New York:Manhattan;California:San Francisco,Los Angeles,San Diego,San Jose,Santa Clara;Illinois:Chicago;"
    "Massachusetts:Boston;Texas:Houston,Dallas,Austin;Florida:Miami,Orlando,Tampa;Washington:Seattle;Georgia:Atlanta;"
    "Delaware:Wilmington;Nevada:Las Vegas;Colorado:Denver;Pennsylvania:Philadelphia,Pittsburgh;New Jersey:Newark"
)
GEORGIA = Place("Georgia (the country)")
_TOKEN = re.compile(r"[A-Za-zÀ-ÿ]+|[\u4e00-\u9fff]")
_LONGEST_NAME = 9
# What follows "Hong Kong" in its full name is not a second place.
_REGION_OF = re.compile(
    r"(?: \(?(?:Special Administrative Region|S\.?A\.?R\.?))?(?:,| of(?: the)?)"
    r" (?:People[’']?s Republic of China|PRC|China)\b",
    re.IGNORECASE,
)


def _key(name: str) -> tuple[str, ...]:
    return tuple(map(_folded, _TOKEN.findall(name)))


def _folded(word: str) -> str:
    """Québec is Quebec."""
    return (
        word.lower()
        if word.isascii()
        else "".join(c for c in unicodedata.normalize("NFD", word.lower()) if c.isalpha())
    )


@cache
def _gazetteer() -> dict[tuple[str, ...], Place]:
    import pycountry

    places: dict[tuple[str, ...], Place] = {}

    def add(names: list[str], place: Place) -> None:
        places.update({_key(name): place for name in names if name})

    for country in pycountry.countries:
        name = getattr(country, "common_name", country.name)
        add([name], Place(name))
    for entry, names in _NAMED.items():
        name, _, parent = entry.partition("@")
        add([name, *names.split("|")], Place(name, places[_key(parent)] if parent else None))
    for code, parent in (("US", "United States"), ("CA", "Canada"), ("AU", "Australia")):
        for state in pycountry.subdivisions.get(country_code=code):  # type: ignore[no-untyped-call]
            add([state.name], Place(state.name, places[_key(parent)]))
            if code == "US":  # a postal code is too short to trust, except in "NV law"
                places[state.code[3:].lower(), "law"] = places[_key(state.name)]
    for entry in _MORE_NAMES.split():
        name, _, names = entry.partition(":")
        add(names.split("|"), places[_key(name)])
    for entry in _CITIES.split(";"):
        parent, _, cities = entry.partition(":")
        for city in cities.split(","):
            add(city.split("|"), Place(city.partition("|")[0], places[_key(parent)], is_city=True))
    return places


@lru_cache(maxsize=4096)
def find_places(text: str) -> tuple[Mention, ...]:
    gazetteer, tokens = _gazetteer(), list(_TOKEN.finditer(text))
    words = [_folded(token[0]) for token in tokens]
    starts = _first_words()
    found: list[Mention] = []
    for index, word in enumerate(words):
        if word not in starts or (found and tokens[index].start() < found[-1].end):
            continue
        for length in range(min(_LONGEST_NAME, len(words) - index), 0, -1):
            place = gazetteer.get(tuple(words[index : index + length]))
            coded = length == 2 and words[index + 1] == "law"
            if place and (_is_code(text, tokens[index]) if coded or word == "us" else True):
                end = tokens[index if coded else index + length - 1].end()
                region = _REGION_OF.match(text, end) if place.name in ("Hong Kong", "Macau", "Taiwan") else None
                end += text.count("(", tokens[index].start(), end) and text.startswith(")", end)
                found.append(Mention(place, tokens[index].start(), region.end() if region else end))
                break
    return tuple(replace(mention, place=meant_by(mention.place, text)) for mention in found)


def meant_by(place: Place, text: str) -> Place:
    """Georgia is the state, unless the text around it points to the country."""
    if place.name != "Georgia" or re.search(r"(?i:state of georgia|atlanta|county)|\bU\.?S\.?A?\b|United States", text):
        return place
    abroad = r"(?i)tbilisi|batumi|kutaisi|\bgeorgian\b|\blari\b|(?:republic|country|code|government) of georgia"
    return GEORGIA if re.search(rf"{abroad}|georgia\W+(?:the |a )?(?:sovereign )?country", text) else place


def _is_code(text: str, token: re.Match[str]) -> bool:
    """Whether "US" or "OR law" is a place, and not a small word."""
    shouting = text[max(token.start() - 12, 0) : token.end() + 4].isupper() and token.start() > 4
    return (token[0].isupper() and not shouting) or (token[0] == "us" and text.startswith(" law", token.end()))


@cache
def _first_words() -> frozenset[str]:
    return frozenset(key[0] for key in _gazetteer())
