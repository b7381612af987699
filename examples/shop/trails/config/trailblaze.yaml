targets:
  - shop
defaults:
  target: shop
