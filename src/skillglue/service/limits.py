"""What one request may ask. docs/service.md lists these."""

BODY_BYTES = 4 << 20
UPLOAD_MIB = 64  # by default
FILES = 1_000  # in one upload
NAMES = 100_000  # in one list of classes or objects
BATCH = 1_000  # checks, objects, answers or learners
PAIRS = 10_000_000  # learners times objects, in a question of readiness
PAGE = 1_000
ITEMS = 500  # of a test
TEST_LEARNERS = 10_000  # in one uploaded file of answers
TEST_QUESTIONS = 20_000
TEST_ANSWERS = 500_000  # there, or behind one page of a class
PATTERNS = 10_000  # that a diagnosis chooses among
STATES = 10_000  # that an explanation enumerates
SUGGESTED_ITEMS = 10_000  # objects or classes that get suggestions
CANDIDATES = 20  # for each of them
MATCHED_CLASSES = 20_000  # in each taxonomy of a suggested crosswalk
REVIEW_QUEUES = 4  # that a server holds at once, and as many suggesters
SOLVER_SECONDS = 30.0
ID_LENGTH = 255  # of a learner's, an event's or an item's id
CLOCK_SKEW_SECONDS = 300
