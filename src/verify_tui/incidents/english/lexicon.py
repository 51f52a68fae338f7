"""The class of each everyday word. A form that is not listed is found by its stem, and `_` joins a phrase."""

from functools import cache

from .names import stem

_CLASSES = {
    # Negation and quantity.
    "not": "not",
    "never": """never no none 0 neither nor without at_no_point not_1_times not_a_single not_even_1_times not_1_of
        no_sign_of no_trace_of no_evidence_of free_of free_from nowhere avoid avoids avoided steers_clear_of
        stays_away_from stayed_away_from""",
    "nothing": "nothing nobody",
    "all": """all every each always consistently reliably invariably uniformly without_exception without_fail every_time
        each_time all_the_time every_single_time across_the_board 100%_of every_last""",
    "everything": "everything everyone everybody",
    "some": """some any sometimes occasionally intermittently at_times at_least_1_times 1_of 1_or_more now_and_then ever
        at_some_point at_any_point""",
    "something": "something anything someone somebody anyone anybody",
    "only": """only solely exclusively limited_to confined_to isolated_to restricted_to contained_to nothing_but
        nobody_but sole""",
    "alone": "alone",
    "most": "most mostly majority mainly bulk",
    "several": "multiple several repeatedly a_few a_couple a_bunch a_handful over_and_over again_and_again",
    "half": "half",
    "except": "except except_for other_than apart_from aside_from besides outside outside_of excluding",
    "else": "else other others the_rest the_others everywhere_else elsewhere",
    "or": "or /",
    "joint": """, ; and but while whereas yet although though even_though despite in_spite_of however plus - -- — – : (
        ) i.e. e.g. as_well_as""",
    # What can be said of a span.
    "fail": """fail failure error errored erroring err erred died die dying crash broke broken break bombed bomb choke
        barf blew_up blow_up fell_over falls_over fall_over went_down goes_down go_down went_wrong go_wrong goes_wrong
        gone_wrong crapped_out flaky flake flaked unhealthy unsuccessful unsuccessfully red busted borked tanked croaked
        bailed hosed went_south went_sideways went_bad went_boom acting_up acted_up misbehave faulted hiccup unhappy
        conked_out gave_out kaput on_fire down faulty""",
    "unable": "could_not can_not ca_not not_able_to unable_to failed_to fails_to",
    "threw": "throw threw thrown raise",
    "ok": """succeed success successful successfully ok okay fine healthy clean cleanly green good happy alright
        went_through go_through_fine goes_through_fine work smoothly error-free failure-free flawless flawlessly
        without_a_hitch without_issue without_issues without_problems without_trouble without_incident no_issues
        no_problems no_trouble went_well normally properly correctly solid unaffected survived""",
    "timeout": "timeout timed_out time_out times_out timing_out time-out timed-out deadline_exceeded",
    "exception": "exception stack_trace stacktrace traceback",
    "retry": "retry retried re-try reattempt tried_again try_again tries_again second_attempt another_attempt",
    "root": "root entry_point entrypoint top-level top_level outermost at_the_top topmost",
    "status": "status statuses code http",
    "rate": "rate ratio percentage",
    # Time.
    "took": """take took taken taking lasts lasted lasting duration latency time spend spent long runtime elapsed cost
        clock hang hung drag stall sat stuck ate eat burn response_time wall_time speed waited waiting""",
    "vague": """slow fast quick quickly slowly snappy sluggish speedy instant instantly cheap tiny short brief laggy
        forever ages a_while slow_1 fast_1""",
    "limit": "slo sla budget limit target threshold mark deadline cap ceiling",
    ">": """over above beyond more greater higher exceed exceeded in_excess_of north_of upwards_of past cross topped
        tops breach blew blow blown missed misses miss bust violate surpass overshot overran bigger larger worse""",
    "<": "under below less fewer lower beat beaten south_of short_of shy_of smaller sub better",
    "<=": """at_most up_to within inside no_more_than not_more_than no_longer_than no_slower_than or_less or_fewer
        or_under or_below or_faster or_better a_max_of a_maximum_of capped_at tops_out_at topped_out_at meet met fits ≤
        <=""",
    ">=": """at_least no_less_than no_fewer_than not_less_than or_more or_longer or_over or_above or_higher or_slower
        or_worse a_minimum_of a_min_of ≥ >= and_up""",
    "=": "exactly precisely",
    "~": "about around roughly approximately approx nearly almost close_to or_so ballpark",
    "slower": "slower longer outlast",
    "faster": "faster quicker shorter",
    "slowest": "slowest longest longest-running worst worst-case max maximum peak",
    "fastest": "fastest quickest shortest min minimum best-case",
    "average": "average avg mean",
    "median": "median",
    "total": "total overall altogether combined in_all add_up sum cumulative all_told summed",
    "whole": "end_to_end end-to-end e2e whole_thing start_to_finish entire_thing",
    # Relations.
    "call": """call invoke invocation hit query contact access talk speak spoke communicate connect ping ask consult
        hammer rpc lookup look_up reach_out fan_out fan-out forward proxies proxied delegate hand_off handoff round_trip
        roundtrip round-trip traffic caller_of client_of calls_into call_into deliver notify poke chat interact dial
        routes_to routed_to goes_to go_to went_to going_to goes_straight_to went_straight_to call_down_to pass_to write
        wrote written push orchestrate coordinate chatty sits_in_front_of bother visit knock look_at looks_at edge -_>
        →""",
    "fetch": "fetch consume read pull load retrieve grab looks_in",
    "reach": """reach trigger use used depend rely relies lean touch lead_to led_to go_through goes_through pass_through
        kick_off fire_off set_off backed_by get_to got_to gets_to make_it_to made_it_to dependency_on as_far_as""",
    "spread": "bubble bubble_up propagate propagate_up cascade spread leak ripple",
    "wait": "wait_on wait_for blocks_on",
    "skip": "skip bypass absent missing omitted left_out unused untouched",
    "make": "went_out go_out goes_out make made send sent issue fire perform execute initiate do_a",
    "receive": "receive handle serve process accept hear",
    "publish": "publish produce enqueue",
    "outgoing": "outbound outgoing downstream dependencies",
    "direct": "directly direct straight",
    "mutual": "each_other 1_another",
    "before": "before precede prior_to ahead_of earlier sooner followed_by",
    "after": "after follow later preceded_by subsequent_to",
    "until": "until till",
    "then": "then afterwards afterward finally next and_then only_then",
    "first": "first firstly",
    "last": "last",
    "start": "start begin began begun kick_in",
    "end": "finish complete completion end done wrap_up over_with",
    "parallel": """parallel concurrent concurrently concurrency simultaneous simultaneously overlap at_the_same_time
        parallelize parallelise side_by_side alongside all_at_1_times at_1_times""",
    "serial": """sequential sequentially serial serially serialize serialise in_sequence in_series 1_at_a_time 1_by_1
        1_after_another 1_after_the_other back_to_back back-to-back in_turn consecutively""",
    "child": "child children",
    "parent": "parent",
    "below": "nested nested_under nested_inside underneath beneath descendant downstream_of hangs_off behind",
    "above": "ancestor upstream_of wraps encloses",
    "present": """run ran appear present involve exist show_up showed_up take_part took_part participate happen occur
        part_of in_play in_the_mix in_the_loop turn_up pop_up feature figure took_place take_place""",
    "log": "log logged logging print log_line log_entry log_entries log_message log_record",
    "warning": "warning warn",
    "mention": "mention say said contain complain text wording string",
    # Prepositions, which tell a caller from a callee.
    "by": "by",
    "from": "from",
    "to": "to into against towards toward onto",
    "in": "in at during",
    "of": "of for with on 's",
    # What is counted.
    "span": "span operation op step",
    "request": "request response reply attempt",
    "service": "service microservice component svc",
    "trace": "trace",
    "it": "it its they them their those",
    # Verbs that add nothing to a property or a number, and mean something else without one.
    "verb": """return respond answer come came give gave given hand spit spat serving yield emit report record mark flag
        tag stay remain keep kept go goes went gone going need require result experience encounter suffer run_into
        ran_into bounce reject land surface carry cough sit end_up ended_up wound_up belong originate came_back
        come_back comes_back bring brought back account_for count number""",
    # Objects that an operation implies: "charges the card".
    "thing": """search calculation computation card user item data message result job task record info information
        detail payload content event""",
    "filler": """a an the this that these there here is are was were be been being am do does did doing has have had
        having should must shall will would get gets got gotten getting see saw seen seeing show shown find found notice
        spot observe include we i you us me our my your so also too either both as than just even still actually really
        definitely indeed already simply basically totally completely clearly obviously perfectly strictly purely
        entirely fully literally absolutely anyway anyways honestly apparently evidently certainly surely sure pretty
        fairly quite very super way far well much lot easily comfortably safely nice nicely like looks look looked seems
        seem seemed sounds think believe bet guess assume suspect reckon hope expect expected confirm verify check_that
        check_if check_whether double-check make_sure ensure tell_me can_you could_you can_we please pls thanks hey hi
        yo hmm um uh oh ugh lol btw fyi yeah yep yes right_now right correct true quick_question quick_check
        sanity_check whether what which who where how_about is_it at_all whatsoever along_the_way somewhere anywhere
        everywhere throughout across whole entire full single individual separate distinct different unique own itself
        themselves up out along around_here in_fact of_course as_expected turns_out supposed_to meant_to has_to have_to
        had_to needs_to try_to tried_to attempted_to thing things stuff ones side part piece bit flow path chain picture
        mix export file dump capture system app application code_path endpoint api handler method function server stage
        phase level kind_of sort_of type instance case occurrence times today somehow apiece per_call straight_up
        flat_out in_there in_here this_time this_1 the_1 grand exact particular given plain good_old hard outright
        layer""",
}

# Responses that people name without their number.
NAMED_RESPONSES = {
    "rate limit": "429", "rate-limited": "429", "throttled": "429", "too many requests": "429", "redirect": "3xx",
    "server error": "5xx", "server-side error": "5xx", "client error": "4xx", "client-side error": "4xx",
    "bad gateway": "502", "gateway timeout": "504", "service unavailable": "503", "internal server error": "500",
    "bad request": "400", "unauthorized": "401", "unauthorised": "401", "forbidden": "403",
}  # fmt: skip
LONGEST = 4  # words in a phrase


@cache
def _tables() -> tuple[dict[str, str], dict[str, str]]:
    exact = {word.replace("_", " "): kind for kind, words in _CLASSES.items() for word in words.split()}
    exact |= dict.fromkeys(NAMED_RESPONSES, "code") | {">": ">", "<": "<", "=": "="}
    # Little words have no other forms, and their stems would take in words that do mean something.
    inflected = {words: kind for words, kind in reversed(exact.items()) if kind != "filler" or len(words) > 3}
    return exact, {stems(words): kind for words, kind in inflected.items()}


def stems(words: str) -> str:
    return " ".join(map(stem, words.split()))


def class_of(words: str) -> str | None:
    exact, by_stem = _tables()
    if kind := exact.get(words) or (len(words) > 5 and exact.get(words.removesuffix("s"))):
        return kind
    # Only a plain ending keeps a word's class: a confirmation is not "confirm".
    plain = all(word.endswith(("s", "ed", "ing")) or len(stem(word)) >= len(word) - 1 for word in words.split())
    derived = words.endswith(("ions", "ments", "ers", "ness"))
    return by_stem.get(stems(words)) if plain and not derived else None
