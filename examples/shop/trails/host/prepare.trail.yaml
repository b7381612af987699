# Needs no browser and no device.
config:
  title: Prepare a test customer
  target: shop
  args:
    name: {type: string, default: Ada}

trail:
  - step: Find out which machine this is
    recording:
      all:
        - shop_describeHost: {}

  - step: Make up a customer unless there is one
    recording:
      all:
        - runIf:
            condition:
              tool:
                shop_writeReceipt: {}
            negate: true
            then:
              - account_newCustomer:
                  name: "{{args.name}}"

  - verify: The customer can have a receipt
    recording:
      all:
        - shop_writeReceipt:
            note: Printed on ${system}.
