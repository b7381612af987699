id: shop
dependencies:
  - trailblaze
  - account
target:
  display_name: Trailside Shop
  platforms:
    web: {}
    android:
      app_ids:
        - com.example.trailside
