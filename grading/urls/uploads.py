from django.urls import include, path

from grading.views import authors, class_lists, domain_texts, imports

in_course = [
    path("texts/", domain_texts.course_texts, name="domain_texts"),
    path("texts/dismiss/", domain_texts.dismiss_problems, name="dismiss_text_problems"),
    path("exams/import/", imports.import_new_exam, name="import_new_exam"),
    path("class-list/", class_lists.class_list, name="class_list"),
    path("class-list/add/", class_lists.add_list, name="add_class_list"),
    path("class-list/options/", class_lists.student_options, name="student_options"),
    path("class-list/join/", class_lists.join_pairs, name="join_accounts"),
]
in_import = [
    path("", imports.one_import, name="import"),
    path("progress/", imports.import_progress, name="import_progress"),
    path("undo/", imports.undo_import, name="undo_import"),
    path("retry/", imports.retry_import, name="retry_import"),
    path("discard/", imports.discard_import, name="discard_import"),
]
in_text = [
    path("", domain_texts.one_text, name="domain_text"),
    path("read/", domain_texts.reading, name="reading"),
    path("file/", domain_texts.text_file, name="domain_text_file"),
    path("remove/", domain_texts.remove_text, name="remove_domain_text"),
]

urlpatterns = [
    path("courses/<int:course_id>/", include(in_course)),
    path("assignments/<int:assignment_id>/upload/", imports.import_essays, name="import_essays"),
    path("exams/<int:exam_id>/upload/", imports.import_answers, name="import_answers"),
    path("imports/<int:import_id>/", include(in_import)),
    path("essays/<int:essay_id>/author/", authors.change_author, name="change_author"),
    path("texts/<int:domaintext_id>/", include(in_text)),
    path("students/<int:student_id>/", class_lists.line, name="class_line"),
    path("students/<int:student_id>/remove/", class_lists.remove_line, name="remove_class_line"),
]
