"""The step that action.yml runs. docs/reference/action.md describes it."""

import html
import signal
import sys
import tempfile
from pathlib import Path

from api import Api, ApiError, Problem
from comment import Comment, Thread
from inputs import Inputs, Mode, take_inputs
from install import install
from job import Job, current_job
from pull_request import PullRequest, merged_pull, pull_of_event
from review import Result, Review, Reviewer
from runner import StepError, add_summary, annotate, set_output
from settings import fetch_settings
from wrappers import path_without_wrappers


def main() -> Result:
    job = current_job()
    try:
        inputs = take_inputs(job.workspace)
        step = verify if inputs.mode is Mode.VERIFY else comment
        return gate(step(Api(inputs.token), job, inputs))
    except (StepError, KeyboardInterrupt) as error:
        reason = str(error) or "The job was cancelled."
        annotate("error", reason)
        add_summary(f"\n**The tfsift step failed.**\n\n<pre>{html.escape(reason)}</pre>\n")
        return Result.FAILED


def comment(api: Api, job: Job, inputs: Inputs) -> Review:
    pull = pull_of_event(job)
    reviewer = prepare(api, job, inputs, pull)
    thread = Thread(api, job, pull, inputs.comment_id) if pull else None
    earlier = find_earlier(thread) if thread else None
    review = reviewer.review(against=earlier)
    if earlier and not review.report:
        # The earlier comment may be what failed, and it must not cost the new one.
        review = reviewer.review(against=None)
    record(review)
    if thread:
        publish(thread, review)
    return review


def verify(api: Api, job: Job, inputs: Inputs) -> Review:
    pull = merged_pull(api, job)
    thread = Thread(api, job, pull, inputs.comment_id)
    approved = thread.find()
    if not approved:
        raise StepError(
            f"Pull request #{pull.number} has no tfsift comment `{thread.name}` by "
            f"{api.own_login()}, so no plan is approved."
        )
    set_output("comment-url", approved.url)
    review = prepare(api, job, inputs, pull).review(against=approved)
    record(review)
    return review


def prepare(api: Api, job: Job, inputs: Inputs, pull: PullRequest | None) -> Reviewer:
    # Later steps need the files in it. The runner deletes them when the job ends.
    scratch = Path(tempfile.mkdtemp(prefix="tfsift-", dir=job.temp))
    return Reviewer(
        settings=fetch_settings(api, job, pull, inputs.folder),
        binary=inputs.binary or str(install(api, job, inputs.checksum, scratch)),
        inputs=inputs,
        search_path=path_without_wrappers(scratch),
        workspace=job.workspace,
        scratch=scratch,
    )


def find_earlier(thread: Thread) -> Comment | None:
    try:
        return thread.find()
    except ApiError as error:
        annotate("warning", f"The plan is not compared with the last push. {error}")
        return None


def record(review: Review) -> None:
    add_summary(review.markdown)
    set_output("markdown-file", review.markdown_file)
    if review.plan_file:
        set_output("plan-file", review.plan_file)
    if review.report:
        set_output("json-file", review.report.file)
        for key, count in review.report.counts.items():
            set_output(key.replace("_", "-"), count)


def publish(thread: Thread, review: Review) -> None:
    try:
        if url := thread.publish(review.markdown):
            set_output("comment-url", url)
    except ApiError as error:
        if error.problem not in (Problem.FORBIDDEN, Problem.NOT_FOUND):
            raise
        annotate(
            "warning",
            "The report is only in the job summary. A comment needs `pull-requests: write`, "
            f"which a run for a fork does not get. {error}",
        )


def gate(review: Review) -> Result:
    if review.result is Result.FAILED:
        annotate("error", "The plan failed, or could not be checked. The job summary says why.")
    elif review.report and review.report.tripped:
        annotate("error", f"The plan tripped the gate: {', '.join(review.report.tripped)}.")
    return review.result


if __name__ == "__main__":
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    result = main()
    set_output("result", result.name.lower())
    sys.exit(result.value)
