id: account
dependencies:
  - trailblaze
# Trailmaps that depend on this one get these tools. `account_fillForm` stays private.
exports:
  - account_signIn
  - account_newCustomer
target:
  display_name: Trailside Account
  platforms:
    web: {}
