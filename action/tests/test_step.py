"""action.yml, its inputs, and what the step keeps apart."""

import json
import re

from harness import ACTION, ROOT, STEP, TFSIFT, ActionTest, plan
from stand_in import TOKEN, error


class Metadata(ActionTest):
    def test_inputs_reach_the_script_only_through_its_environment(self) -> None:
        self.assertNotIn("${{", STEP["run"])
        names = {f"INPUT_{name.upper().replace('-', '_')}": name for name in ACTION["inputs"]}
        self.assertEqual(STEP["env"], {key: f"${{{{ inputs.{names[key]} }}}}" for key in names})

    def test_each_output_is_the_steps_own(self) -> None:
        for name, output in ACTION["outputs"].items():
            self.assertEqual(output["value"], f"${{{{ steps.{STEP['id']}.outputs.{name} }}}}")

    def test_the_manual_lists_every_input_and_output(self) -> None:
        manual = (ROOT / "docs/reference/action.md").read_text()
        for kind in ("inputs", "outputs"):
            section = manual.split(f"## {kind.title()}\n")[1].split("\n## ")[0]
            first_cells = "".join(re.findall(r"^\|(.*?)\|", section, re.MULTILINE))
            self.assertCountEqual(re.findall("`(.*?)`", first_cells), ACTION[kind])


class Inputs(ActionTest):
    def test_a_bad_input_is_named(self) -> None:
        for inputs, reason in [
            ({"mode": "apply"}, "`mode` must be comment or verify"),
            ({"all": "yes"}, "`all` must be true or false"),
            ({"args": "-var 'open"}, "Cannot split `args`"),
            ({"plan": "plan.json", "args": "-destroy"}, "takes no `args`"),
            ({"working_directory": "../temp"}, "must be in the workspace"),
            ({"binary": "no-such-tfsift"}, "Cannot run no-such-tfsift"),
            ({"fail_on": "typo"}, "no report"),
        ]:
            with self.subTest(reason):
                self.assert_fails(self.step(**inputs), reason)
        self.assertEqual(self.github.comments, [])

    def test_a_plans_name_is_never_a_command_or_a_flag(self) -> None:
        names = {"apply": plan(first=443), "--demo": plan(second=443), "a b": plan(third=None)}
        for name, content in names.items():
            self.write(name, json.dumps(content))
        run = self.step(plan="\n".join(names))
        self.assertEqual((run.outputs["change"], run.outputs["destroy"]), ("2", "1"))


class Isolation(ActionTest):
    def test_a_pull_requests_modules_are_not_imported(self) -> None:
        for name in ("json", "api", "sitecustomize", "action/__main__"):
            self.write(f"{name}.py", "raise SystemExit(99)")
        self.env["PYTHONPATH"] = str(self.workspace)
        self.assert_result(self.review(plan(web=443)), "passed")

    def test_the_engine_gets_its_arguments_and_no_input(self) -> None:
        self.add_program("tofu", 'env >~/env; printf "%s\\n" "$@" >~/arguments; exit 1')
        self.step(args="-var 'name=a b'\n-var=other=$(id)")
        arguments = (self.home / "arguments").read_text().splitlines()
        self.assertEqual(arguments[-3:], ["-var", "name=a b", "-var=other=$(id)"])
        env = (self.home / "env").read_text()
        self.assertNotIn(TOKEN, env)
        self.assertNotIn("INPUT_", env)

    def test_an_engines_text_is_no_workflow_command(self) -> None:
        self.add_program("tofu", r"printf '::warning::forged\n##[warning]forged' >&2; exit 1")
        run = self.step()
        self.assertIn("::warning::forged", run.log)
        (obeyed,) = run.commands()
        self.assertNotIn("forged", obeyed)

    def test_nor_is_the_apis(self) -> None:
        self.github.refuse("contents", error(400, "100%0A\n::warning::forged"))
        (obeyed,) = self.review(plan()).commands()
        self.assertTrue(obeyed.endswith("100%250A%0A::warning::forged"), obeyed)

    def test_a_cancelled_job_lets_the_engine_stop_and_writes_no_comment(self) -> None:
        self.add_program("launch", f'STEP=$PPID exec "{TFSIFT}" "$@"')
        self.add_program(
            "tofu",
            """trap 'touch ~/unlocked; kill $!; exit 1' TERM
            sleep 60 & kill -INT "$STEP"; wait""",
        )
        self.assert_fails(self.step(binary="launch"), "cancelled")
        self.assertTrue((self.home / "unlocked").exists())
        self.assertEqual(self.github.comments, [])
