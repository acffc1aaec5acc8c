"""A condition on a column, such as `price<20`, and the values that meet it."""

import operator
import re
from decimal import Decimal
from typing import NamedTuple

import numpy as np

from samekind.arrays import Bools
from samekind.collection import find_name, name_key
from samekind.errors import InputError
from samekind.library.store.columns import NUMBER, Column

_CONDITION = re.compile(r"([^<>=]+?)(<=|>=|!=|==|<>|=[<>](?=\s*\d)|=|<|>)(.*)", re.DOTALL)
_LEADING_ZERO = re.compile(r"[+-]?0\d")
_DIGIT = re.compile(r"\d")
_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Condition(NamedTuple):
    """A comparison of one column with a value.

    >>> Condition.parse("price <= 20")
    Condition(column='price', sign='<=', value='20')
    """

    column: str
    sign: str
    value: str

    @classmethod
    def parse(cls, text: object) -> "Condition":
        parts = _CONDITION.fullmatch(text) if isinstance(text, str) else None
        if parts is None or parts[2] not in ("=", "==", "!=", *_ORDERS):
            raise InputError(
                f'"{text}" is not a condition. Write a column, one of = != < <= > >=, and a value, '
                "such as 'price<20'. In a shell, keep the quotes."
            )
        return cls(parts[1].strip(), "=" if parts[2] == "==" else parts[2], parts[3].strip())

    def __str__(self) -> str:
        return "".join(self)

    def met_by(self, column: Column) -> Bools:
        """A mask of the column's distinct values that meet the condition.

        >>> Condition.parse("size=7").met_by(Column.of(["7", "7.0", "007"])).tolist()
        [True, True, False]
        """
        if self.sign in _ORDERS:
            return self._in_order(column)
        equal = self._equal(column)
        return equal if self.sign == "=" else ~equal

    def _equal(self, column: Column) -> Bools:
        if not self.value:
            return ~column.filled
        equal = np.zeros(len(column.values), dtype=bool)
        if (number := _quantity(self.value)) is not None:
            # Floats only narrow the field, since they cannot tell two long serial numbers apart.
            for index in np.flatnonzero(column.numbers == float(number)):
                equal[index] = _quantity(column.values[index]) == number
            return equal
        alike = {index: column.values[index] for index in column.alike(self.value).tolist()}
        meant = name_key(find_name(self.value, alike.values()) or self.value)
        equal[[index for index, value in alike.items() if name_key(value) == meant]] = True
        return equal

    def _in_order(self, column: Column) -> Bools:
        """Compare numbers with numbers, and text with text. A mix of the two is an error, and no guess."""
        if not self.value:
            raise InputError(f'"{self}" has no value to compare with.')
        compare = _ORDERS[self.sign]
        is_number = ~np.isnan(column.numbers)
        texts = [column.values[index] for index in np.flatnonzero(column.filled & ~is_number)]
        # Among numbers, a text without a digit, such as "n/a", stands for a missing one.
        odd = next(filter(_DIGIT.search, texts), None) if is_number.any() else next(iter(texts), None)
        if NUMBER.fullmatch(self.value):
            if odd is not None:
                raise InputError(
                    f'"{self}" compares numbers, but the column holds "{odd}". '
                    "Write its numbers plainly, as in 1299.50, or compare it with a value in its own form."
                )
            return np.asarray(compare(column.numbers, float(self.value)))
        if odd is None and is_number.any():
            raise InputError(
                f'In "{self}", the column holds numbers and "{self.value}" is not one. '
                "Write it plainly, as in 1299.50."
            )
        bound = self.value.casefold()
        in_order = [compare(value.strip().casefold(), bound) for value in column.values]
        return column.filled & np.array(in_order, dtype=bool)


def _quantity(text: str) -> Decimal | None:
    """The number that the text stands for. It is None for other text, and for a code such as 007."""
    text = text.strip()
    return Decimal(text) if NUMBER.fullmatch(text) and not _LEADING_ZERO.match(text) else None
