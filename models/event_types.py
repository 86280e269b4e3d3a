"""The types of an operative note's words, which labels and results share."""

NOT_EVENT, P_ACTION, OBSERVATION, REPORT, ACTION = TYPES = "NOT_EVENT", "P_ACTION", "OBSERVATION", "REPORT", "ACTION"
STEPLESS = TYPES[:-1]
