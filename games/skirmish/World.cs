using System;
using static ShooterAi.Assembly;

namespace Skirmish {
    /// <summary>An open field, where an enemy turns up and answers the first burst with a grenade.</summary>
    sealed class World {
        public const double BlastRadius = 6;

        const double Speed = 4, EnemyArrives = 10, BurstSeconds = 0.6, BurstDamage = 40, FuseSeconds = 3;

        // Wounded and with no shield, it flees from a grenade unless a mask says otherwise.
        public readonly Thing Soldier = new Thing { Position = new Point(0, 0), Health = 20 };
        public readonly Random Random = new Random(1);
        public Thing Enemy, Grenade;
        public double Time;
        public bool HasExploded;

        // The body writes these orders, and Step carries them out.
        public Point? Destination;
        public Thing Target;

        double burstEnds, fuseEnds;

        public bool IsGrenadeLive => Grenade != null && !HasExploded;

        /// <summary>The sensors begin by assuming full health, a full shield and no gun.</summary>
        public void Introduce(GameEvents tell) {
            tell.OnMoved(Soldier.Position);
            tell.OnGunEquipped();
            tell.OnHealthChanged(Soldier.Health);
            tell.OnShieldChanged(0);
        }

        public void OpenFire(Thing target) {
            Target = target;
            burstEnds = Time + BurstSeconds;
        }

        /// <summary>Each change is made before its event is sent, since the charts call back at once.</summary>
        public void Step(double seconds, GameEvents tell) {
            Time += seconds;
            if (Destination != null) {
                Run(Speed * seconds, tell);
            }
            if (Enemy == null && Time >= EnemyArrives) {
                Enemy = new Thing { Position = Soldier.Position.Moved(0, 15), Health = 100 };
                tell.OnCharacterSeen(Enemy);
            }
            if (Target != null && Time >= burstEnds) {
                FinishBurst(tell);
            }
            if (Grenade == null && Enemy?.Health < 100) {
                Grenade = new Thing { Position = Soldier.Position.Moved(1, 1.5) };
                fuseEnds = Time + FuseSeconds;
                tell.OnGrenadeLanded(Grenade);
            }
            if (IsGrenadeLive && Time >= fuseEnds) {
                Explode(tell);
            }
        }

        void Run(double stride, GameEvents tell) {
            Point here = Soldier.Position, goal = Destination.Value;
            bool arrives = here.DistanceTo(goal) <= stride;
            Soldier.Position = arrives ? goal : here.Moved(here.HeadingTo(goal), stride);
            tell.OnMoved(Soldier.Position);
            // That event may have led to a new run, which has not arrived.
            if (arrives && goal.Equals(Destination)) {
                Destination = null;
                tell.OnRunArrived();
            }
        }

        void FinishBurst(GameEvents tell) {
            Thing victim = Target;
            Target = null;
            victim.Health = Math.Max(0, victim.Health - BurstDamage);
            tell.OnBurstFinished();
            if (victim.Health <= 0) {
                tell.OnCharacterDied(victim);
            }
        }

        void Explode(GameEvents tell) {
            HasExploded = true;
            if (Soldier.DistanceTo(Grenade) <= BlastRadius) {
                Soldier.Health = 0;
                tell.OnHealthChanged(Soldier.Health);
            }
            tell.OnGrenadeExploded(Grenade);
        }
    }
}
