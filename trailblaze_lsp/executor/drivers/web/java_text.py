"""A page's value as Java prints it, which is what `web_evaluate` returns."""

import math
from datetime import datetime
from decimal import Decimal

_INTEGERS = range(-(2**31), 2**31)


def java_text(value: object) -> str:
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case int() | float():
            return _number(float(value))
        case list():
            return f"[{', '.join(map(java_text, value))}]"
        case dict():
            return f"{{{', '.join(f'{key}={java_text(item)}' for key, item in value.items())}}}"
        case datetime():
            return value.astimezone().strftime("%a %b %d %H:%M:%S %Z %Y")
    return str(value)


def _number(number: float) -> str:
    """Playwright gives Java an `Integer` where one will do, else a `Double`."""
    if not math.isfinite(number):
        return str(Decimal(number))
    if number.is_integer() and int(number) in _INTEGERS and repr(number) != "-0.0":
        return str(int(number))
    if number == 0 or 1e-3 <= abs(number) < 1e7:
        return repr(number)
    digits, _, exponent = f"{Decimal(repr(number)).normalize():E}".partition("E")
    return f"{digits if '.' in digits else digits + '.0'}E{int(exponent)}"
