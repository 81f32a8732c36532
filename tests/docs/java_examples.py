"""The examples of docs/java.md. `make test-java` runs this."""

from pathlib import Path

from cli_support import BINARY
from manual import example
from samples import shell

PROGRAM = example("docs/java.md", "class Example")


def run_java(source):
    Path("build").symlink_to(BINARY.parent.parent)
    Path("Example.java").write_text(source)
    return shell(example("docs/java.md", "java -cp")).stdout


def test_the_program_prints_what_it_says():
    assert run_java(PROGRAM) == "104\n"


def test_a_submitted_frame_is_heard_of():
    submit = example("docs/java.md", "graph.submit") + "ticket.await();"
    show = 'static void show(Report report) { System.out.println("done"); }'
    source = PROGRAM.replace("graph.run(input, output);", submit).rstrip().removesuffix("}")
    source = source.replace("arguments)", "arguments) throws InterruptedException")
    assert run_java(source + show + "}") == "done\n104\n"
