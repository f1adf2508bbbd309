"""Numbers as a spreadsheet shows them: with a currency, a percent sign or an accountant's minus."""

import re

_CODES = "USD EUR GBP JPY CHF CAD AUD NZD INR CNY HKD SGD SEK NOK DKK PLN CZK BRL MXN ZAR"
_CURRENCY = rf"(?:[A-Z]{{0,3}}[$£¥\u20a0-\u20c0]|{'|'.join(_CODES.split())}|kr\.?|zł|Rs\.?)"
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+\u2212])?(?:{_CURRENCY}\s?)?(?P<inner>[-\u2212(])?"
    r"(?P<digits>[.,]?\d(?:[\d.,'\u2019\s]{0,60}\d)?)"
    rf"(?:\s?(?:{_CURRENCY}|%))?(?P<close>\))?[*†‡]*"
)
_IN_LAKHS = re.compile(r"\d\d?(,\d\d)+,\d{3}(\.\d+)?")


def bare_amount(text: str) -> str | None:
    """Its sign, digits and marks: -1,900.00 for (US$1,900.00). None if it is no amount."""
    if not (found := _AMOUNT.fullmatch(text.strip())):
        return None
    if bool(found["close"]) != bool(found["open"] or found["inner"] == "("):
        return None
    digits = found["digits"]
    is_negative = found["close"] or found["inner"] or found["sign"] not in (None, "+")
    return "-" * bool(is_negative) + (
        digits.replace(",", "") if _IN_LAKHS.fullmatch(digits) else digits
    )
