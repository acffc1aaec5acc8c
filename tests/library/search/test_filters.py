import operator

import pytest
from hypothesis import given
from hypothesis import strategies as st

import samekind
from samekind.library.search.conditions import Condition
from samekind.library.store.columns import Column


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("price=4.5", "r0 r1"),
        ("price<10", "b1 b2 r0 r1"),
        (" Price >= 20 ", "b0 b3 b4 b5 r3"),
        (["price>4.5", "price<=20", "label=Blue"], "b1 b3 b4"),
        ("price=", "r5"),
        ("price==n/a", "r4"),
        ("code=007", "r0"),
        ("code=7", "r1 r2"),
        ("code=12345678901234567891", "r5"),
        ("code=a", "b1"),
        ("title=TALL JUG", "r2 r3"),
        ("title=Cre\u0300me mug large", "r0 r1"),
        ("title=mug", ""),
        (["label=red", "title!=tall jug"], "r0 r1 r4 r5"),
        ("added>2024-01-05", "r1 r4 r5"),
        ("added<2024-01-01", "r2"),
        ("sku=ab-17", "r0 r1"),
        ("object=CD-46", "b2"),
        ("label=", "b5"),
        (["label!=red", "price>40"], "b0 b5"),
        ("split=train", ""),
        ("title=x' OR 1=1 --", ""),
    ],
)
def test_a_condition_keeps_the_items_that_meet_it(stock, short, where, expected):
    assert sorted(short(stock.search(item=1, k=20, where=where)).split()) == expected.split()


def test_conditions_apply_before_the_top_k(stock, short):
    red = stock.search(text="red/0.png")[0]
    assert short(stock.search(item=red.id, k=1, where="price<0")) == "b2"
    assert len(stock.search(item=red.id, k=20, where=f"domain={red.domain}")) == 12
    assert len(stock.search(item=red.id, k=20, where=f"domain!={red.domain}")) == 0


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("price", "is not a condition"),
        ("=5", "is not a condition"),
        ("price=>5", "is not a condition"),
        ("price<>5", "is not a condition"),
        ("cost<5", 'no column "cost". It has: label, domain, split, object, price, code, title, added'),
        ("price<", "no value"),
        ("price<4,50", '"4,50" is not one'),
        ("added>2024", 'the column holds "202'),
        ("label=green", 'no class "green"'),
        ("domain=cad", 'no domain "cad"'),
        ({"price": 5}, "where is a dict"),
    ],
)
def test_a_bad_condition_is_explained(stock, where, message):
    with pytest.raises(samekind.InputError, match=message):
        stock.search(item=1, where=where)


def test_a_price_with_a_decimal_comma_is_not_silently_left_out():
    with pytest.raises(samekind.InputError, match='holds "4,50"'):
        Condition.parse("price<5").met_by(Column.of(["3", "4,50"]))


SIGNS = {"=": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


@given(st.lists(st.integers(-300, 300), min_size=1), st.sampled_from(list(SIGNS)), st.integers(-300, 300))
def test_numbers_compare_as_numbers_however_many_decimals_they_have(quarters, sign, bound):
    column = Column.of([f"{number / 4:.3f}" for number in quarters])
    met = Condition.parse(f"x{sign}{bound / 4:g}").met_by(column)[column.codes]
    assert met.tolist() == [getattr(operator, SIGNS[sign])(number, bound) for number in quarters]


def test_a_condition_on_the_label_follows_reviews(painted, decide, short):
    assert len(painted.search(item=1, k=20, where="label=red")) == 6
    decide(painted, {"red/0.png": "blue", "red/1.png": None})
    assert sorted(short(painted.search(item=1, k=20, where="label=red")).split()) == ["r2", "r3", "r4", "r5"]


def test_hidden_columns_seem_not_to_exist(stock):
    results = stock.search(item=1, where="price<5", only_columns=["price"])
    assert {tuple(hit.columns) for hit in results} == {("price",)}
    for column in ("title", "nothing"):
        with pytest.raises(samekind.InputError, match=r"It has: label, domain, split, object, price\.$"):
            stock.search(item=1, where=f"{column}=Bowl", only_columns=["price"])
    assert stock.search(text="007").confident
    assert stock.search(text="007", only_columns=["price"]).hits == []
