"""The `doctor` command's tests, which take an example through each configured service."""

from authoring.team.doctor.diagnosis import Diagnosis, diagnose, reach_graph
from authoring.team.doctor.steps import DoctorStep

__all__ = ["Diagnosis", "DoctorStep", "diagnose", "reach_graph"]
