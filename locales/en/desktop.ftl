### The tray, dialogs and preferences

autostart-failed = The list of programs that start at login can't be used: { $cause }.
autostart-failed-hint = Add `orchai-desktop --hidden` to it in your system's settings.
cant-open = Could not open { $what }: { $cause }.
cant-open-hint = Copy it from here and open it yourself.
language-unknown = Orchai has no texts in the language "{ $language }".
language-unknown-hint = Choose one of: { $languages }.
link-refused = { $url } is not a web or mail address.
link-refused-hint = Copy it, if you want to open it yourself.
no-editor = No editor was found.
no-terminal = No terminal was found.
open-orchai = Open Orchai
quit-cancel = Keep working
quit-orchai = Quit Orchai
quit-question = Quit Orchai?
quit-warning = Agents are at work. Quitting stops them. Their work is kept, and goes on when you start Orchai again.
still-running = Orchai is still running
still-running-detail = It keeps watching your trackers. Launch it again to get the window back.
tool-not-found = { $name } was not found.
tool-not-found-hint = Name its command in Settings.
tray-pause = Pause queue
tray-resume = Resume queue
tray-waiting =
    { $count ->
        [0] Nothing needs you
        [one] 1 ticket needs you
       *[other] { $count } tickets need you
    }
worktree-folder-gone = The folder of { $branch } is gone.
worktree-folder-gone-hint = Restore the worktree, then try again.
