"""The names that the LTI standards fix, and the paths that we register."""

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING_CLAIM = "https://purl.imsglobal.org/spec/lti-dl/claim/"
GRADES_CLAIM = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
MEMBERS_CLAIM = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
CANVAS = "https://canvas.instructure.com/lti/"

COLUMNS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem.readonly"
RESULTS_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/result.readonly"
SCORES_SCOPE = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
MEMBERS_SCOPE = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"
SCOPES = COLUMNS_SCOPE, RESULTS_SCOPE, SCORES_SCOPE, MEMBERS_SCOPE

# Roles in a course. Those in the institution or the system have other prefixes.
COURSE_ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership"
INSTRUCTOR = f"{COURSE_ROLE}#Instructor"
ASSISTANT = f"{COURSE_ROLE}/Instructor#TeachingAssistant"
LEARNER = f"{COURSE_ROLE}#Learner"

VERSION = "1.3.0"
LOGIN_PATH, LAUNCH_PATH, KEYS_PATH = "/lti/login", "/lti/launch", "/lti/keys"
REGISTER_PATH = "/lti/register"
