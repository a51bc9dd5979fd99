from django.urls import include, path

from grading.views import comment_bank, comments, word_files

of_assignment = [
    path("comments/", comment_bank.saved_comments, name="saved_comments"),
    path("comments/<int:saved_comment_id>/", comment_bank.saved_comment, name="saved_comment"),
    path("export/feedback.zip", word_files.of_class, name="export_word_files"),
]
urlpatterns = [
    path("assignments/<int:assignment_id>/", include(of_assignment)),
    path("essays/<int:essay_id>/comments/", comments.essay_comments, name="essay_comments"),
    path("essays/<int:essay_id>/suggested/", comments.suggestions, name="suggested_comments"),
    path("essays/<int:essay_id>/feedback.docx", word_files.of_essay, name="word_file"),
]
