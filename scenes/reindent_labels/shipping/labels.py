HEADER = """\
Parcel labels
  depot copy
    do not fold
"""


def postage(grams,express=False):
  price = 320
  if grams > 500:
    price += 150
    if express:
      price *= 2
  return price


def label(name,grams):
  size = '6" x 4"'
  fields = [name,str(grams),size]
  return HEADER + ','.join(fields)
