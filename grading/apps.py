from django.apps import AppConfig
from django.db.models.signals import post_delete


class GradingConfig(AppConfig):
    name = "grading"

    def ready(self) -> None:
        from grading.models import prefetching
        from grading.models.files import delete_files, file_fields

        prefetching.use_a_plain_list()
        for model in filter(file_fields, self.get_models()):
            post_delete.connect(delete_files, sender=model)
