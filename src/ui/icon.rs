//! The Lucide icons that the window uses. Each prints as its glyph, so that it can stand in any text.

macro_rules! icons {
    ($($name:ident)*) => {
        #[derive(Clone, Copy)]
        pub enum Icon {
            $($name),*
        }

        impl std::fmt::Display for Icon {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                match self {
                    $(Self::$name => lucide_icons::Icon::$name.unicode().fmt(formatter)),*
                }
            }
        }
    };
}

icons! {
    ArrowDown ArrowLeft ArrowRight ArrowRightFromLine ArrowRightToLine ArrowUp ArrowUpDown Boxes Brain Bug
    ChevronDown ChevronLeft ChevronRight ChevronsLeft ChevronsRight CircleAlert CircleCheck CircleDot CircleX Clock
    Combine Copy Database Ellipsis FileCode FilePlus FolderInput FolderOpen FolderPlus Footprints Gamepad2 GitFork
    House Image Import Keyboard Library Link Lock LogOut Maximize Network Pause Pencil Play Plug Plus Power Radar
    Redo2 RefreshCw Replace RotateCcw Route Save ScanSearch Search ShieldCheck SkipForward SlidersHorizontal
    SquareDashed Squirrel SunMoon Trash2 TriangleAlert Undo2 Ungroup Unlink Upload VenetianMask Wheat Workflow Wrench
    X ZoomIn ZoomOut
    AlignStartVertical ClipboardPaste Code FoldVertical Rows2 Scissors StickyNote
    Bot CircleUser CupSoda Dna Nut PersonStanding Pin TreeDeciduous Trees BrickWall MapPin MousePointer2 Swords Volume2
    Flag RadioTower Square
}
