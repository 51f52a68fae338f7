import itertools
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from verify_tui.contracts.values.arithmetic import equations, explain, matches
from verify_tui.contracts.values.comparison import compare, find_bounds, parse_limit
from verify_tui.contracts.values.dates import spell
from verify_tui.contracts.values.numbers import value_of
from verify_tui.contracts.values.quantities import find_quantities


def one(text):
    [quantity] = find_quantities(text)
    return quantity


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("thirty (30) days", "30 days"),
        ('ninety ("90") days', "90 days"),
        ("a ninety (90)-day period", "90 days"),
        ("30 (thirty) Business Days", "30 business days"),
        ("one hundred and twenty calendar days", "120 days"),
        ("net 45", "45 days"),
        ("one and one-half percent (1.5%)", "1.5%"),
        ("one-half of one percent", "0.5%"),
        ("Five Hundred Thousand Dollars ($500,000.00)", "$500,000"),
        ("US$1.5 million", "USD 1,500,000"),
        ("below $150k", "$150,000"),
        ("HK$ 20,000", "HKD 20,000"),
        ("EUR 1.250.000,50", "EUR 1,250,000.50"),
        ("fifteen cents ($0.15)", "$0.15"),
        ("the 8th day of May 2014", "8 May 2014"),
        ("Sept. 3, 2021", "3 September 2021"),
        ("2014-05-08", "8 May 2014"),
        ("8/31/1999", "31 August 1999"),
        ("人民币肆拾捌万元整（¥480,000）", "CNY 480,000"),
        ("48万元", "CNY 480,000"),
        ("人民币3千万元", "CNY 30,000,000"),
        ("一点五亿元", "CNY 150,000,000"),
        ("$1.5B", "$1,500,000,000"),
        ("half a million dollars", "$500,000"),
        ("one and a half million dollars", "$1,500,000"),
        ("a quarter of a million dollars", "$250,000"),
        ("two point five billion euros", "EUR 2,500,000,000"),
        ("Rs. 5,00,000", "INR 500,000"),
        ("INR 5 lakh", "INR 500,000"),
        ("Rs 2.5 crores", "INR 25,000,000"),
        ("CHF 1'250'000", "CHF 1,250,000"),
        ("$1.125", "$1.125"),
        ("NT$1,000,000", "TWD 1,000,000"),
        ("NZ$500", "NZD 500"),
        ("R$500", "BRL 500"),
        ("MX$500", "MXN 500"),
        ("港币100元", "HKD 100"),
        ("a fee of 2000 USD", "USD 2,000"),
        ("two years and six months", "30 months"),
        ("two (2) years and six (6) months", "30 months"),
        ("a year and a half", "18 months"),
        ("一年半", "18 months"),
        ("一年六个月", "18 months"),
        ("一年零六个月", "18 months"),
        ("一个半月", "1.5 months"),
        ("20t h day of May, 2017", "20 May 2017"),
        ("forty-five million dollars", "$45,000,000"),
        ("万分之五", "0.05%"),
        ("十五个工作日", "15 business days"),
        ("二〇二六年三月一日", "1 March 2026"),
    ],
)
def test_a_value_is_read_however_it_is_written(text, read):
    assert str(one(text)) == read


@pytest.mark.parametrize(
    "text",
    [
        "EUR 10.000",
        "$10-20 million",
        "$10 to $20 million",
        "30 to 60 days",
        "thirty (30) to sixty (60) days",
        "between 30 and 60 days",
        "30至60天",
        "5%-10%",
        "10 to 20 units",
        "J$500",
        "1亿5000万元",
        "人民币3万5千元",
        "1 500 EUR",
        "EUR 1 500",
        "$1,2345",
        "one month and 15 days",
    ],
)
def test_a_range_or_a_number_with_two_readings_is_not_half_read(text):
    assert not one(text).known


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("from 30 days to 45 days", ["30 days", "45 days"]),
        ("from $500,000 to $1 million", ["$500,000", "$1,000,000"]),
        ("a term of two years and six months' notice", ["2 years", "6 months"]),
        ("Section 5 - 30 days", ["30 days"]),
        ("_" * 50_000 + " " + "*" * 50_000 + " $5", ["$5"]),
    ],
    ids=range(5),
)
def test_neighbours_that_are_not_one_value_stay_apart(text, read):
    assert [str(quantity) for quantity in find_quantities(text)] == read


@pytest.mark.parametrize("text", ["$[***]", "[*] days", "____%", "thirty (60) days"])
def test_a_blank_redacted_or_inconsistent_value_is_unknown(text):
    assert not one(text).known


@pytest.mark.parametrize(
    "text", ["Sections 5.2 and 5.3 may apply", "no one may object", "第三条", "Schedule 2", "9.1 Fees"]
)
def test_a_number_that_only_names_something_is_no_quantity(text):
    assert find_quantities(text) == ()


@pytest.mark.parametrize(
    ("actual", "claimed", "holds", "assumes"),
    [
        ("twelve (12) months", "one year", True, False),
        ("14 days", "at least two weeks", True, False),
        ("US$150,000", "below $150k", False, False),
        ("US$150,000", "no more than $150k", True, False),
        ("US$150,000", "HK$150,000", False, False),
        ("US$150,000", "more than €100,000", None, False),
        ("NT$1,000", "US$1,000", False, False),
        ("NT$1,000", "$1,000", None, False),
        ("30 Business Days", "30 days", False, False),
        ("30 Business Days", "at most 45 days", True, True),
        ("10 business days", "at most 45 days", True, False),
        ("90 days", "3 months", True, True),
        ("90 days", "longer than one month", True, False),
        ("8 May 2014", "May 2014", True, False),
        ("May 2014", "8 May 2014", None, False),
        ("01/02/2024", "1 February 2024", True, True),
        ("01/02/2024", "before 15 January 2024", None, False),
        ("[***] days", "30 days", None, False),
        ("九十日", "不少于60天", True, False),
    ],
)
def test_comparisons(actual, claimed, holds, assumes):
    comparison = compare(one(actual), find_bounds(claimed)[0])
    assert (comparison.holds, bool(comparison.assumption)) == (holds, assumes)


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("at most 45 days", "at most 45 days"),
        ("Within 2 weeks.", "at most 2 weeks"),
        (">= $1m", "at least $1,000,000"),
        ("soon", "None"),
        ("45 days or so", "None"),
    ],
)
def test_a_limit_is_one_bound_and_nothing_else(text, limit):
    assert str(parse_limit(text)) == limit


def in_words(number):
    small = [
        "zero",
        "one",
        "two",
        "three",
        "four",
        "five",
        "six",
        "seven",
        "eight",
        "nine",
        "ten",
        "eleven",
        "twelve",
        "thirteen",
        "fourteen",
        "fifteen",
        "sixteen",
    ]
    small += ["seventeen", "eighteen", "nineteen"]
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            return f"{in_words(number // size)} {name}" + (f" {in_words(number % size)}" if number % size else "")
    tens = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
    return small[number] if number < 20 else tens[number // 10 - 2] + (f"-{small[number % 10]}" if number % 10 else "")


def in_chinese(number):
    for size, name in ((10**8, "亿"), (10**4, "万"), (1000, "仟"), (100, "佰"), (10, "拾")):
        if number >= size:
            rest = number % size
            return (
                in_chinese(number // size)
                + name
                + (("零" if rest < size // 10 else "") + in_chinese(rest) if rest else "")
            )
    return "零壹贰叁肆伍陆柒捌玖"[number]


@given(st.integers(1, 10**9 - 1) | st.integers(1, 2000))
def test_every_way_of_writing_a_number_reads_back(number):
    assert one(f"{in_words(number)} dollars").value == one(f"${number:,}").value == number
    assert value_of(in_chinese(number)) == one(f"人民币{in_chinese(number)}元").value == number


@given(st.dates(date(1950, 1, 1), date(2099, 12, 31)))
def test_every_way_of_writing_a_date_reads_back(day):
    for text in (
        spell(day),
        day.isoformat(),
        f"{day:%B} {day.day}, {day.year}",
        f"{day.year}年{day.month}月{day.day}日",
    ):
        assert one(text).dates == ((day, day),)


@given(
    st.lists(
        st.sampled_from(
            [*"0123456789.,/-()$% 年月日万分之点半", "one ", "hundred ", "half ", "days", "May ", "[*]", " and "]
        ),
        max_size=25,
    )
)
def test_any_text_gives_ordered_quantities_that_stand_in_it(pieces):
    text = "".join(pieces)
    found = find_quantities(text)
    assert all(text[q.start : q.end] == q.text and str(q) for q in found)
    assert all(first.end <= second.start for first, second in itertools.pairwise(found))
    assert all(compare(q, bound).holds in (True, False, None) for q in found for bound in find_bounds(text))


@given(st.integers(2, 99_999), st.decimals(Decimal("0.01"), 9999, places=2), st.integers(3, 60))
def test_written_arithmetic_is_exact(units, price, percent):
    total = units * price
    [(value, stated)] = equations(f"{units:,} units × ${price:,} = ${total:,}")
    assert value == total and matches(value, stated)
    assert not matches(value, one(f"${total + 1:,}"))
    operands = find_quantities(f"{units:,} units at ${price:,}, and {percent}% of that")
    assert explain(one(f"${total * percent / 100:,.4f}"), operands)


def test_multiplication_binds_tighter_than_addition():
    assert [value for value, _ in equations("$100 + 3 × $40 = $220")] == [220]


def test_a_date_is_explained_by_a_start_and_a_period_and_a_wrong_one_is_not():
    operands = find_quantities("from 1 April 2025 for two years")
    assert explain(one("31 March 2027"), operands) == "1 April 2025 + 2 years"
    assert explain(one("30 April 2027"), operands) is None


@pytest.mark.parametrize(("text", "value"), [("7 1⁄2%", "7.5"), ("7⅛%", "7.125"), ("½%", "0.5"), ("4 1/16%", "4.0625")])
def test_fractions_as_typesetters_write_them(text, value):
    assert [str(quantity.value) for quantity in find_quantities(f"Interest is {text}.")] == [value]


@pytest.mark.parametrize(
    ("text", "value", "in_words"),
    [
        ("His salary is US$1,000,000.", 1_000_000, None),
        ("five hundred thousand pounds (£500,000)", 500_000, None),
        ("£700 (seven hundred pounds sterling)", 700, None),
        ("fifty thousand pounds (£500,000)", None, 50_000),
        ("Fifty Thousand Dollars ($500,000)", None, 50_000),
        ("USD 500,000 (in words: fifty thousand US dollars)", None, 50_000),
        ("HK$9,000 (Say Hong Kong Dollars Nine Hundred Only)", None, 900),
        ("EUR 4,000, in words: forty thousand euros.", None, 40_000),
        ("人民币5000元（大写：伍万元整）", None, 50_000),
        ("thirty (60) days", None, 30),
    ],
)
def test_words_and_figures_are_one_value(text, value, in_words):
    assert (one(text).value, one(text).in_words) == (value, in_words)


def test_a_count_in_brackets_is_not_the_sum_again():
    assert [str(quantity) for quantity in find_quantities("$900 (three instalments)")] == ["$900", "3"]
