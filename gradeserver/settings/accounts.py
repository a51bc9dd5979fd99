AUTH_USER_MODEL = "grading.User"
