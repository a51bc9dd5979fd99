"""The school's systems: LTI 1.3 with its learning platform, and OpenID Connect sign-in."""
