# The editor checks this trail. Running it needs Trailblaze, a device and an app of your own.
config:
  title: Buy tea on a phone
  target: shop
  devices:
    android:
      driver: ANDROID_ONDEVICE_ACCESSIBILITY

trailhead:
  step: Open the app
  recording:
    android:
      openApp:
        appId: com.example.trailside

trail:
  - step: Close the special offer if it shows
    recording:
      android:
        - runIf:
            condition:
              selector:
                androidAccessibility:
                  textRegex: Special offer
            then:
              - tapOnElementBySelector:
                  nodeSelector:
                    androidAccessibility:
                      textRegex: No thanks

  - step: Add a pack of tea
    recording:
      android:
        - tapOnElementBySelector:
            nodeSelector:
              androidAccessibility:
                textRegex: Add Tea

  - verify: The cart holds one item
