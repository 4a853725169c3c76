"""Edit a logged call, send it to any model, and read the two replies side by side."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialogButtonBox,
    QGridLayout,
    QPlainTextEdit,
    QSizePolicy,
)

from tot_gui.errors import InputError, LogError, StoppedError, TotError
from tot_gui.log.streams import DeletedError
from tot_gui.log.tries import Try, list_tries
from tot_gui.providers.choices import is_remote
from tot_gui.providers.forwarding import refresh_forwarded
from tot_gui.registry import provider_for
from tot_gui.session import trying
from tot_gui.thoughts.call_parameters import read_parameters, write_parameters
from tot_gui.thoughts.calls import Call, Request, Usage
from tot_gui.thoughts.control import Control, Progress
from tot_gui.thoughts.messages import Message
from tot_gui.thoughts.settings import ModelChoice
from tot_gui.thoughts.snapshot import Snapshot
from tot_gui.thoughts.text import counted, in_words, shorten
from tot_gui.thoughts.wording import format_money, usage_facts
from tot_gui.tickets.coding.masking import masked
from tot_gui.ui.dialogs import Dialog
from tot_gui.ui.draft_store import DraftKey
from tot_gui.ui.form_draft import FormDraft, describe_texts
from tot_gui.ui.models.call_text import ReadingBox, describe_call, write_reply, write_request
from tot_gui.ui.models.message_editor import MessageEditor
from tot_gui.ui.models.naming import short_title_of
from tot_gui.ui.models.picker import ModelPicker
from tot_gui.ui.models.saved import choices_in, news_of, readable_setup
from tot_gui.ui.shell.jobs import Latest
from tot_gui.ui.shell.window import Window
from tot_gui.ui.tickets.scorer_form import MASK
from tot_gui.ui.widgets import (
    ElidedLabel,
    button,
    column,
    holder,
    keep_room,
    label,
    named,
    restyle,
    row,
)

_AFTER_TYPING_MS = 150


def open_try(window: Window, record: Snapshot, call: Call) -> "TryDialog":
    """One that was closed while it waits for its reply comes back."""
    waiting = (each for each in window.findChildren(TryDialog) if each.is_waiting_for(record, call))
    dialog = next(waiting, None) or TryDialog(window, record, call)
    dialog.open()
    return dialog


class TryDialog(Dialog):
    def __init__(self, window: Window, record: Snapshot, call: Call) -> None:
        title = f"Try call {call.id} again: {shorten(call.request.purpose, 40)}"
        super().__init__(window, title, "Send")
        self._window, self._record, self._call = window, record, call
        self._tries: list[Try] = []
        self._sending: Control | None = None
        self._checked_model: ModelChoice | None = None  # it is known where its prompts end up
        self._checking = Latest(window.jobs, self)
        self._build_form()
        self._build_replies()
        self._stop = button("Stop", self._stop_sending)
        self.buttons.addButton(self._stop, QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Close")
        fields = {"Messages": self._editor.describe_field(), **describe_texts(self._parameters)}
        self.set_draft(FormDraft(window, DraftKey(f"call {call.id}", record.id), fields))

        self._soon = QTimer(self, singleShot=True, interval=_AFTER_TYPING_MS)
        self._soon.timeout.connect(self._disclose)
        for signal in (self._editor.changed, self._parameters.textChanged):
            signal.connect(self._soon.start)
        self._masking.toggled.connect(self._disclose)
        self._picker.changed.connect(self._check_model)
        news_of(window).saved.connect(self._check_model)
        self._chooser.currentIndexChanged.connect(self._show_replies)
        self._with_requests.toggled.connect(self._show_replies)
        self.resize(1080, 660)
        self._editor.focus_last()
        self._check_model()
        self._load_tries()

    def _build_form(self) -> None:
        call = self._call
        self._editor = MessageEditor(call.request.list_messages())
        self._picker = ModelPicker(self._window)
        self._picker.set_choice(_find_same_model(self._record, call))
        parameters = write_parameters(trying.suggest_parameters(call))
        self._parameters = named(QPlainTextEdit(parameters), "Parameters")
        self._parameters.setTabChangesFocus(True)
        self._parameters.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self._parameters.setMinimumHeight(62)
        self._amount = label(wrap=True)
        self._amount.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._amount.setMinimumHeight(3 * self._amount.fontMetrics().lineSpacing())
        self._masking = QCheckBox(MASK)
        self._masking.setToolTip("It does not find names or street addresses.")
        self._masking.setChecked(self._record.graph.settings.task == "ticket")
        keep_room(self._masking)
        side = column(
            label("MODEL", "caption"),
            self._picker,
            label("PARAMETERS", "caption"),
            (self._parameters, 1),
            self._amount,
            self._masking,
            spacing=6,
        )
        side.setContentsMargins(0, 5, 0, 0)
        settings = holder(side)
        settings.setFixedWidth(370)
        self.body.addLayout(row((self._editor, 1), settings, spacing=14), 1)

    def _build_replies(self) -> None:
        self._original, self._new = ReadingBox("Original reply"), ReadingBox("New reply")
        self._new.setPlaceholderText("The new reply comes here. The session does not change.")
        self._chooser = named(QComboBox(), "Tries")
        self._chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._with_requests = QCheckBox("Show what was sent")
        self._facts, self._total = ElidedLabel(role="dim"), label(role="dim")
        headings = (
            holder(row(label("ORIGINAL REPLY", "caption"), None, self._with_requests)),
            holder(row(label("NEW REPLY", "caption"), None, self._total, self._chooser)),
        )
        for each in headings:
            each.setFixedHeight(self._chooser.sizeHint().height() + 4)
        facts = (ElidedLabel(describe_call(self._call), "dim"), self._facts)
        grid = QGridLayout()
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(4)
        for line, pair in enumerate((headings, (self._original, self._new), facts)):
            for side, part in enumerate(pair):
                part.setSizePolicy(QSizePolicy.Policy.Ignored, part.sizePolicy().verticalPolicy())
                grid.addWidget(part, line, side)
                grid.setColumnStretch(side, 1)
        self.body.addLayout(grid, 1)

    def is_waiting_for(self, record: Snapshot, call: Call) -> bool:
        return bool(self._sending) and (self._record.id, self._call.id) == (record.id, call.id)

    def submit(self) -> None:
        request, model = self._prepare()[0], self._picker.choice()
        log, record, call = self._window.workspace.log, self._record, self._call
        self._sending = self._window.jobs.start(
            lambda control: trying.send_try(log, record, call, request, model, control),
            self._finish,
            progress=self._show_progress,
            failed=self._finish,
            owner=self,
        )
        self._offer_tries(model)
        self._new.clear()
        self._show_facts(f"Waiting for {short_title_of(model)}…")
        self._enable_buttons()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self._sending and event.key() == Qt.Key.Key_Escape:
            self._stop_sending()
        else:
            super().keyPressEvent(event)

    def _stop_sending(self) -> None:
        if self._sending:
            self._sending.stop()

    def _enable_buttons(self) -> None:
        is_idle = self._sending is None
        self.ok.setEnabled(is_idle and self._checked_model == self._picker.choice())
        self._stop.setEnabled(not is_idle)
        self._chooser.setEnabled(is_idle)
        # A reply that is paid for may still land after the dialog is closed.
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, is_idle)

    def _check_model(self) -> None:
        """Send waits until a server on this machine has said whether it passes prompts on."""
        model = self._picker.choice()

        def allow(_: object) -> None:
            self._checked_model = model
            self._picker.set_choice(model)
            self._disclose()
            self._enable_buttons()

        self._checking.start(lambda _: refresh_forwarded(model), allow, failed=self.show_error)
        self._disclose()
        self._enable_buttons()

    def _prepare(self) -> tuple[Request, list[str]]:
        messages, model = self._editor.list_messages(), self._picker.choice()
        if self._masking.isChecked() and is_remote(model):
            messages = [Message(each.role, masked(each.text)) for each in messages]
        parameters = read_parameters(self._parameters.toPlainText())
        return trying.prepare_request(self._call, messages, parameters, model)

    def _disclose(self) -> None:
        model, texts = self._picker.choice(), [each.text for each in self._editor.list_messages()]
        self._masking.setVisible(is_remote(model) and any(masked(each) != each for each in texts))
        try:
            request, unsent = self._prepare()
            tokens, cost = trying.estimate_try(self._call, request, model)
        except InputError as error:
            self._amount.setText(str(error))
            restyle(self._amount, "role", "warning")
            return
        messages = request.list_messages()
        size = counted(sum(len(each.text) for each in messages), "character")
        words = f"It sends {counted(len(messages), 'message')} ({size})"
        if provider_for(model.provider).is_free:
            words += "."
        else:
            money = ". The model has no price" if cost is None else f" and {format_money(cost)}"
            words += f", for about {counted(round(tokens, 2 - len(str(tokens))), 'token')}{money}."
        self._amount.setText(f"{words} Not sent: {in_words(unsent, 5)}." if unsent else words)
        restyle(self._amount, "role", "")

    def _show_progress(self, progress: Progress) -> None:
        if progress.writing:
            self._new.show_text(write_reply(progress.writing))
            self._new.moveCursor(QTextCursor.MoveOperation.End)
        if remark := progress.message.partition(" · ")[2]:
            self._show_facts(remark[0].upper() + remark[1:])

    def _finish(self, error: Exception | None) -> None:
        self._sending = None
        self._enable_buttons()
        if error and not (isinstance(error, TotError) and self.isVisible()):
            self._window.jobs.report(error)
        elif not self.isVisible():
            self._window.banner.say(
                f"The try of call {self._call.id} has ended, and is kept with it.", "good"
            )
        if not self.isVisible():
            self.deleteLater()
            return
        self.show_error(None if isinstance(error, StoppedError) else error)
        if isinstance(error, LogError | DeletedError):  # what has arrived stays there to copy
            self._show_facts("It could not be saved.", "danger")
        else:
            self._show_facts("")
            self._load_tries()

    def _load_tries(self) -> None:
        log, session_id, call_id = self._window.workspace.log, self._record.id, self._call.id
        self._window.jobs.start(
            lambda _: list_tries(log, session_id, call_id),
            self._show_tries,
            failed=self.show_error,
            owner=self,
        )

    def _show_tries(self, tries: list[Try]) -> None:
        self._tries = tries
        self._offer_tries()
        spent = Usage().plus(call for each in tries for call in each.attempts)
        facts = usage_facts(Usage(tokens=spent.tokens, cost=spent.cost))
        self._total.setText(f"In all: {' · '.join(facts)}" if facts and spent.calls > 1 else "")
        self._show_replies()

    def _offer_tries(self, *under_way: ModelChoice) -> None:
        models = [*(each.attempts[-1].model for each in self._tries), *under_way]
        with QSignalBlocker(self._chooser):
            self._chooser.clear()
            for number, model in enumerate(models, 1):
                self._chooser.addItem(f"Try {number}: {shorten(short_title_of(model), 24)}")
            self._chooser.setCurrentIndex(len(models) - 1)
        self._chooser.setVisible(bool(models))

    def _show_replies(self) -> None:
        self._show_call(self._original, self._call)
        if self._sending:
            return
        if self._chooser.currentIndex() not in range(len(self._tries)):  # none, or not saved
            return
        call = self._tries[self._chooser.currentIndex()].attempts[-1]
        self._show_call(self._new, call)
        is_same = call.reply.text.strip() == self._call.reply.text.strip()
        verdict = "Failed" if call.reply.has_failed else "Stopped" if call.reply.fault else ""
        verdict = verdict or ("The same reply" if is_same else "")
        words = " · ".join(filter(None, (verdict, describe_call(call))))
        self._show_facts(words, "danger" if call.reply.has_failed else "dim")

    def _show_call(self, box: ReadingBox, call: Call) -> None:
        sent = f"{write_request(call)}\n\n[reply]\n" if self._with_requests.isChecked() else ""
        box.show_text(sent + write_reply(call.reply))

    def _show_facts(self, text: str, role: str = "dim") -> None:
        self._facts.setText(text)
        restyle(self._facts, "role", role)


def _find_same_model(record: Snapshot, call: Call) -> ModelChoice | None:
    """Only among the user's own and the session's, as an imported call can name any address."""
    settings = record.graph.settings
    of_session = [each for each in (settings.proposer, settings.scorer) if each and each.provider]
    offered = [*of_session, *choices_in(readable_setup())]
    offered = [each for each in offered if not provider_for(each.provider).is_offline]
    namesakes = (each for each in offered if each.model and each.model == call.model.model)
    return call.model if call.model in offered else next(namesakes, None)
