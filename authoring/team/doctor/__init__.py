"""The doctor: it takes an example through each configured part, as writing a question would."""

from authoring.team.doctor.diagnosis import Diagnosis, diagnose, reach_graph
from authoring.team.doctor.steps import Step

__all__ = ["Diagnosis", "Step", "diagnose", "reach_graph"]
