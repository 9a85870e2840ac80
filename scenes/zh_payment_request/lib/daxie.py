"""人民币金额转大写（一亿元以内）。"""
import re
from decimal import Decimal


def convert(amount):
    cents = str(int(Decimal(amount) * 100))
    units = "仟佰拾万仟佰拾元角分"[-len(cents):]
    text = "".join("零壹贰叁肆伍陆柒捌玖"[int(d)] + u for d, u in zip(cents, units))
    text = re.sub("零+", "零", re.sub("零[仟佰拾角分]", "零", text))
    text = re.sub("零([万元])", r"\1", text).rstrip("零")
    return text + "整" if text.endswith("元") else text
