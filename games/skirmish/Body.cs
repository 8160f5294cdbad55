using System;
using ShooterAi;

namespace Skirmish {
    /// <summary>Answers the charts' calls. What this game lacks, such as vehicles, is left to the base class.</summary>
    sealed class Body : ShooterAiBody {
        readonly World world;

        public Body(World world) => this.world = world;

        Point Here => world.Soldier.Position;

        public override double DistanceTo(Point place) => Here.DistanceTo(place);

        public override double DistanceTo(Thing thing) => Here.DistanceTo(thing.Position);

        public override bool IsEnemy(Thing character) => character == world.Enemy;

        public override bool IsAlive(Thing character) => character?.Health > 0;

        public override bool HasEnemyInView() => IsAlive(world.Enemy);

        public override bool HasEnemyWithin(double range) => HasEnemyInView() && DistanceTo(world.Enemy) <= range;

        public override bool HasGrenadeWithin(double radius) =>
            world.IsGrenadeLive && DistanceTo(world.Grenade) <= radius;

        public override Point PointAwayFrom(Thing grenade, double distance) =>
            grenade.Position.Moved(grenade.Position.HeadingTo(Here), distance);

        public override Point PointAwayFromEnemies(double distance) =>
            PointAwayFrom(world.Enemy, DistanceTo(world.Enemy) + distance);

        // The field is open.
        public override Point HidingPlaceWithin(double radius) => Here;

        // Only orders set an anchor, and this game gives none.
        public override Point PointNear(Sheaf.Value anchor, double radius) =>
            Here.Moved(2 * Math.PI * world.Random.NextDouble(), radius);

        public override void RunTo(Point destination) => world.Destination = destination;

        public override void Halt() => world.Destination = null;

        public override void OpenFire(Thing target) => world.OpenFire(target);

        public override void CeaseFire() => world.Target = null;
    }
}
