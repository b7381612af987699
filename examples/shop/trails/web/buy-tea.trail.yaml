config:
  title: Buy tea, offer or no offer
  target: shop

trail:
  - step: Open the shop
    recording:
      web:
        - web_navigate:
            url: ../../app/index.html

  - step: Close the special offer if it shows
    recording:
      web:
        - runIf:
            condition:
              selector:
                web:
                  ariaRole: dialog
                  ariaNameRegex: Special offer
            then:
              - web_click:
                  ref: button "No thanks"

  - step: Add two packs of tea
    recording:
      web:
        - shop_addToCart:
            product: Tea
            quantity: 2

  - verify: The cart holds them
    recording:
      web:
        - web_verifyElementVisible:
            nodeSelector:
              web:
                ariaRole: status
                ariaNameRegex: 2 items in the cart
