config:
  title: Sign in with a tool that another trailmap exports
  target: shop
  memory:
    # `--secret password=…` replaces this.
    password: open-sesame

trailhead:
  step: Open the shop
  recording:
    web:
      web_navigate:
        url: ../../app/index.html

trail:
  - step: Sign in
    recording:
      web:
        - shop_dismissOffer: {}
        - account_signIn:
            email: ada@example.com
            password: ${password}

  - verify: The shop greets the customer
    recording:
      web:
        - web_verifyElementVisible:
            ref: Signed in as ${customer}
