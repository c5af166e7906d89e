"""The same world with no clone: the cycle runs as the server runs it, on a fake GitHub that serves the real remote."""

from dataclasses import replace
from pathlib import Path
from unittest import mock

from bot.cycle import inputs, running
from bot.cycle.stage import Request
from bot.github.user import named_repo, user_api
from bot.render.outcome import whole_call
from bot.server.chats.cycles import on_github
from bot.server.chats.person import Person
from tests.cycle.world import World
from tests.git import git


def sign_in(gh, login, number=1):
    token = gh.user_token(login, through_app=True)
    with mock.patch.dict("os.environ", {"GITHUB_API_URL": gh.url, "GH_TOKEN": token}):
        return Person(number, login, user_api(None))


def writable_repo(gh):
    gh.app_permissions["contents"] = "write"
    repo = gh.add_repo("acme/shop")
    repo.permissions["tester"] = "write"
    return repo


class Chat(World):
    """Commands are still typed, so that a test reads the same in both worlds. Their files are sent as content."""

    def connect(self, gh, engine):
        self.gh, self.engine, self.repo = gh, engine, writable_repo(gh)
        self.repo.mirror(self.remote)
        self.person, self.name = sign_in(gh, "tester"), self.repo.full_name

    def unmirror(self):
        """From now on the fake keeps the commits itself, which is much quicker than git."""
        self.gh.mirrors.clear()
        self.repo.mirrored = None
        return self.repo

    def call(self, step, *arguments):
        return on_github(self.person, named_repo(self.person.api, self.name).about(), self.engine, step, *arguments)

    def invoke(self, *arguments, stdin=None):
        @whole_call
        def without_clone(folder, step, *given):
            if step in (running.submit, running.say):
                given = (given[0], inputs.read_bytes(folder, given[1]))
            return self.call(step, *(with_contents(each) if isinstance(each, Request) else each for each in given))

        with mock.patch("bot.cycle.local.in_clone", without_clone):
            return super().invoke(*arguments, stdin=stdin)

    def cut_off(self):
        return self.gh.fail("*", "/git/|/compare/|/commits", status=0, times=None).clear

    def protect(self):
        self.repo.protect("main", ["ci"])

    def move_before_push(self, commit):
        """Someone moves `main` there just before our first push."""
        handle, waiting = self.gh.handle, [commit]

        def watching(request):
            if request.method == "PATCH" and waiting:
                git(self.remote, "update-ref", "refs/heads/main", waiting.pop())
            return handle(request)

        self.gh.handle = watching

    def kept(self, copy):
        files = self.run("read", "--record", copy)["files"]
        return {file["path"].removeprefix(f"{copy}/"): file["content"] for file in files}


def with_contents(request):
    def contents(pairs):
        splits = [inputs.split_pair(Path(), "", pair) for pair in pairs]
        return [(path, inputs.read_bytes(Path(), file)) for path, file in splits]

    return replace(request, **{name: contents(getattr(request, name)) for name in ("adds", "updates", "appends")})
