// Written by Sheaf from the project keep. Exporting again replaces it.
namespace KeepAi {
    using Sheaf;

    public enum Event {
        Alarm = 2,
        DoneStateLegs = 3,
        Recovered = 4,
        Seen = 5,
        Shot = 6,
        Spent = 7,
        Stunned = 8,
        Turn = 9,
    }

    public enum State {
        Guard_Awake = 0,
        Guard_Legs = 1,
        Guard_Patrol = 2,
        Guard_Chase = 3,
        Guard_Spent = 4,
        Guard_Arms = 5,
        Guard_Ready = 6,
        Guard_Shooting = 7,
        Guard_Dazed = 8,
        Bell_Quiet = 9,
    }

    /// <summary>Which instances are switched off.</summary>
    public enum Mask {
        AllOn,
        Silent,
    }

    /// <summary>It starts with the project's values. Many NPCs can share one.</summary>
    [System.Serializable]
    public sealed class Parameters {
        public OfGuard guard = new OfGuard();

        /// <summary>Takes lines such as `Guard.reach = 4.5`. Returns a sentence for each line that it could not take.</summary>
        public System.Collections.Generic.List<string> Read(string text) => ParameterFile.Read(text, Set);

        /// <summary>False for a name that is no parameter's, and for a text that is not of its type.</summary>
        public bool Set(string name, string text) {
            bool isTaken = false;
            isTaken |= name == "Guard.speed" && ParameterFile.TakeNumber(text, ref this.guard.speed, (-1.7976931348623157e308), 1.7976931348623157e308, false);
            return isTaken;
        }

        public Parameters Copy() {
            var copy = new Parameters();
            copy.guard.speed = this.guard.speed;
            return copy;
        }

        [System.Serializable]
        public sealed class OfGuard {
            public double speed = 2.0;
        }
    }

    /* Has one of everything that the compiler writes. */
    public interface IGuardCalls {
        bool IsBrave();
        void Walk(Value argument1);
    }

    /* Has no class. */
    public interface IBellCalls {
        void Ring(Value argument1);
        bool Volume();
    }

    /* The members that charts read of the game's objects. */
    public interface IMembersCalls {
        Value DistanceOf(Value argument1);
    }

    /// <summary>What the charts call. Each must be given, unless the mask switches its instance off.</summary>
    public sealed class Modules {
        public IGuardCalls guard;
        public IBellCalls bell;
        public IMembersCalls members;
        /// <summary>If it is given, it gets the number and the payload of each event that a chart sends and none hears.</summary>
        public System.Action<int, Value> Outbox;
    }
}
