//! What menus, toolbars and shortcuts can do. Their labels, icons and keys come from here alone.

use egui::os::OperatingSystem;
use egui::{Context, Key, KeyboardShortcut, Modifiers};

use super::icon::Icon;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    NewWorkspace,
    OpenWorkspace,
    CloseWorkspace,
    Quit,
    Import,
    ImportFolder,
    NewProject,
    Export,
    Games,
    Trash,
    UpdateAll,
    Undo,
    Redo,
    Save,
    Search,
    AddModule,
    Rename,
    Duplicate,
    MoveEarlier,
    MoveLater,
    Remove,
    SwitchTheme,
    Palette,
    NewModule,
    OpenChart,
    Group,
    Ungroup,
    RenameEvents,
    SelectAll,
    Fit,
    SavePicture,
    Find,
    LayOut,
    AddState,
    Fold,
    Compose,
    Debug,
    Restart,
    StepBack,
    DeliveryBack,
    Play,
    DeliveryForward,
    StepForward,
    Continue,
    SaveScenario,
    Masks,
    SwitchOff,
    Prove,
    NewSpec,
    OpenTrace,
    Breed,
    Playground,
    Live,
}

struct Details {
    label: &'static str,
    icon: Icon,
    keys: Option<(Modifiers, Key)>,
}

const COMMAND: Modifiers = Modifiers::COMMAND;
const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

impl Action {
    /// Those with Shift come before those without, since a shortcut matches with an extra Shift too.
    pub const ALL: [Self; 53] = [
        Self::NewWorkspace,
        Self::OpenWorkspace,
        Self::CloseWorkspace,
        Self::Quit,
        Self::ImportFolder,
        Self::Import,
        Self::NewProject,
        Self::NewModule,
        Self::Export,
        Self::SavePicture,
        Self::Games,
        Self::Trash,
        Self::UpdateAll,
        Self::Redo,
        Self::Undo,
        Self::Save,
        Self::Find,
        Self::Search,
        Self::LayOut,
        Self::AddState,
        Self::Fold,
        Self::AddModule,
        Self::OpenChart,
        Self::Rename,
        Self::RenameEvents,
        Self::Duplicate,
        Self::MoveEarlier,
        Self::MoveLater,
        Self::Remove,
        Self::Ungroup,
        Self::Group,
        Self::SelectAll,
        Self::Fit,
        Self::Restart,
        Self::Live,
        Self::Compose,
        Self::Debug,
        Self::StepBack,
        Self::StepForward,
        Self::DeliveryBack,
        Self::DeliveryForward,
        Self::Play,
        Self::Continue,
        Self::SaveScenario,
        Self::OpenTrace,
        Self::NewSpec,
        Self::Prove,
        Self::Playground,
        Self::Breed,
        Self::Masks,
        Self::SwitchOff,
        Self::SwitchTheme,
        Self::Palette,
    ];

    fn details(self) -> Details {
        let (label, icon, keys) = match self {
            Self::NewWorkspace => ("New workspace…", Icon::FolderPlus, Some((SHIFTED, Key::N))),
            Self::OpenWorkspace => ("Open workspace…", Icon::FolderOpen, Some((COMMAND, Key::O))),
            Self::CloseWorkspace => ("Close workspace", Icon::House, None),
            Self::Quit => ("Quit", Icon::LogOut, Some((COMMAND, Key::Q))),
            Self::Import => ("Import…", Icon::Import, Some((COMMAND, Key::I))),
            Self::ImportFolder => ("Import a folder…", Icon::FolderInput, Some((SHIFTED, Key::I))),
            Self::NewProject => ("New project…", Icon::Plus, Some((COMMAND, Key::N))),
            Self::Export => ("Export…", Icon::Upload, Some((COMMAND, Key::E))),
            Self::Games => ("Games…", Icon::Gamepad2, None),
            Self::Trash => ("Trash…", Icon::Trash2, None),
            Self::UpdateAll => ("Update all projects", Icon::RefreshCw, None),
            Self::Undo => ("Undo", Icon::Undo2, Some((COMMAND, Key::Z))),
            Self::Redo => ("Redo", Icon::Redo2, Some((SHIFTED, Key::Z))),
            Self::Save => ("Save typed text", Icon::Save, Some((COMMAND, Key::S))),
            Self::Search => ("Search the library", Icon::Search, Some((COMMAND, Key::F))),
            Self::AddModule => ("Add to project", Icon::Plus, Some((COMMAND, Key::Enter))),
            Self::Rename => ("Rename…", Icon::Pencil, Some((Modifiers::NONE, Key::F2))),
            Self::Duplicate => ("Duplicate", Icon::Copy, Some((COMMAND, Key::D))),
            Self::MoveEarlier => ("Move earlier", Icon::ArrowUp, Some((Modifiers::ALT, Key::ArrowUp))),
            Self::MoveLater => ("Move later", Icon::ArrowDown, Some((Modifiers::ALT, Key::ArrowDown))),
            Self::Remove => ("Delete", Icon::Trash2, Some((Modifiers::NONE, Key::Delete))),
            Self::SwitchTheme => ("Switch theme", Icon::SunMoon, None),
            Self::Palette => ("Commands and shortcuts…", Icon::Keyboard, Some((COMMAND, Key::K))),
            Self::NewModule => ("New module…", Icon::FilePlus, Some((COMMAND, Key::M))),
            Self::OpenChart => ("Open", Icon::Workflow, Some((Modifiers::NONE, Key::F4))),
            Self::Group => ("Group…", Icon::Boxes, Some((COMMAND, Key::G))),
            Self::Ungroup => ("Ungroup", Icon::Ungroup, Some((SHIFTED, Key::G))),
            Self::RenameEvents => ("Rename events…", Icon::Replace, Some((COMMAND, Key::H))),
            Self::SelectAll => ("Select all", Icon::SquareDashed, Some((COMMAND, Key::A))),
            Self::Fit => ("Fit the picture", Icon::Maximize, Some((Modifiers::NONE, Key::F3))),
            Self::SavePicture => ("Save the picture as SVG…", Icon::Image, None),
            Self::Find => ("Find on the canvas", Icon::ScanSearch, Some((SHIFTED, Key::F))),
            Self::Compose => ("Compose", Icon::Workflow, Some((Modifiers::SHIFT, Key::F5))),
            Self::Debug => ("Run", Icon::Bug, Some((Modifiers::NONE, Key::F5))),
            Self::Prove => ("Prove", Icon::ShieldCheck, Some((Modifiers::NONE, Key::F7))),
            Self::NewSpec => ("New spec…", Icon::Plus, Some((Modifiers::SHIFT, Key::F7))),
            Self::Restart => ("Restart the run", Icon::RotateCcw, Some((COMMAND, Key::R))),
            Self::StepBack => ("Back a step", Icon::ChevronsLeft, Some((Modifiers::SHIFT, Key::F10))),
            Self::DeliveryBack => ("Back a delivery", Icon::ChevronLeft, Some((Modifiers::SHIFT, Key::F11))),
            Self::Play => ("Play the run", Icon::Play, Some((Modifiers::NONE, Key::F6))),
            Self::DeliveryForward => ("Forward a delivery", Icon::ChevronRight, Some((Modifiers::NONE, Key::F11))),
            Self::StepForward => ("Forward a step", Icon::ChevronsRight, Some((Modifiers::NONE, Key::F10))),
            Self::Continue => ("Run to a breakpoint", Icon::SkipForward, Some((Modifiers::NONE, Key::F8))),
            Self::SaveScenario => ("Save as a scenario…", Icon::Save, None),
            Self::OpenTrace => ("Replay a game's trace…", Icon::FolderOpen, None),
            Self::Breed => ("Breed", Icon::Dna, Some((Modifiers::NONE, Key::F9))),
            Self::Playground => ("Playground", Icon::Trees, Some((Modifiers::SHIFT, Key::F9))),
            Self::Live => ("Live", Icon::RadioTower, Some((COMMAND, Key::F5))),
            Self::Masks => ("Behaviour masks…", Icon::VenetianMask, None),
            Self::SwitchOff => ("Switch off or on in the mask", Icon::Power, None),
            Self::LayOut => ("Lay out afresh", Icon::Network, None),
            Self::Fold => ("Fold or unfold a state", Icon::FoldVertical, Some((COMMAND, Key::L))),
            Self::AddState => ("Add a state", Icon::Plus, Some((Modifiers::NONE, Key::Insert))),
        };
        Details { label, icon, keys }
    }

    /// Whether it needs a run, and the debugger carries it out.
    pub fn is_for_a_run(self) -> bool {
        use Action::*;
        matches!(
            self,
            Restart | StepBack | DeliveryBack | Play | DeliveryForward | StepForward | Continue | SaveScenario
        )
    }

    pub fn label(self) -> &'static str {
        self.details().label
    }

    pub fn icon(self) -> Icon {
        self.details().icon
    }

    /// macOS keeps Cmd+H and Cmd+M for its windows, and its keyboards have no Insert and no forward Delete.
    fn keys_on_a_mac(self) -> Option<(Modifiers, Key)> {
        match self {
            Self::RenameEvents => Some((SHIFTED, Key::R)),
            Self::NewModule => Some((SHIFTED, Key::M)),
            Self::Remove => Some((Modifiers::NONE, Key::Backspace)),
            Self::AddState => Some((COMMAND, Key::T)),
            _ => self.details().keys,
        }
    }

    fn shortcut(self, context: &Context) -> Option<KeyboardShortcut> {
        let keys = if context.os() == OperatingSystem::Mac { self.keys_on_a_mac() } else { self.details().keys };
        keys.map(|(modifiers, key)| KeyboardShortcut::new(modifiers, key))
    }

    fn has_keys_that_edit_text(self) -> bool {
        matches!(self, Self::Undo | Self::Redo | Self::SelectAll | Self::Remove | Self::MoveEarlier | Self::MoveLater)
    }

    /// For a view that carries the action out itself.
    pub fn is_pressed(self, context: &Context) -> bool {
        self.shortcut(context).is_some_and(|keys| context.input(|input| input.key_pressed(keys.logical_key)))
    }

    pub fn shortcut_text(self, context: &Context) -> String {
        match self.shortcut(context) {
            Some(shortcut) => context.format_shortcut(&shortcut),
            None => String::new(),
        }
    }

    /// The action whose keys were just pressed. While a field is typed in, the keys that edit text are its own.
    pub fn pressed(context: &Context, applies: impl Fn(Self) -> bool) -> Option<Self> {
        let is_typing = context.text_edit_focused();
        let windows_redo = (Self::Redo, KeyboardShortcut::new(COMMAND, Key::Y));
        let shortcuts = Self::ALL.into_iter().filter_map(|action| Some((action, action.shortcut(context)?)));
        for (action, shortcut) in shortcuts.chain([windows_redo]) {
            if is_typing && action.has_keys_that_edit_text() {
                continue;
            }
            let is_down = context.input(|input| input.key_pressed(shortcut.logical_key));
            // A key whose action does not apply is left for the canvas or the chart.
            if is_down && applies(action) && context.input_mut(|input| input.consume_shortcut(&shortcut)) {
                return Some(action);
            }
        }
        None
    }
}
