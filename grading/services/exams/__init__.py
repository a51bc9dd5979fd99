"""Exams: several questions, each an assignment, under one deadline, total and release."""
