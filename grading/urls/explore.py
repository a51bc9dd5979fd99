from django.urls import include, path

from grading.views import explore

tools = [
    path("", explore.search, name="explore"),
    path("map/", explore.word_map, name="explore_map"),
    path("compare/", explore.compare, name="explore_compare"),
    path("retry/", explore.retry, name="explore_retry"),
]

urlpatterns = [path("courses/<int:course_id>/explore/", include(tools))]
