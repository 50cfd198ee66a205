"""Words that the worksheet and the web services both need."""

DEFAULT_GROUP = "Default group"
UNKNOWN_SENDER = (
    "students in no group share one submission in Moodle, which does not say who sent it. Enter "
    "the sender's grade there, or have them submit again from a group"
)
NOT_SUBMITTED = {
    "draft": "only a draft in Moodle, which was never submitted",
    "reopened": "reopened in Moodle, so a grade would go to the new, empty attempt",
}
