using System;

namespace Skirmish {
    /// <summary>A place on the ground. A chart holds it as a record of x and y.</summary>
    public struct Point {
        public readonly float X, Y;

        public Point(double x, double y) {
            X = (float)x;
            Y = (float)y;
        }

        public double DistanceTo(Point other) => Math.Sqrt(Math.Pow(other.X - X, 2) + Math.Pow(other.Y - Y, 2));

        public double HeadingTo(Point other) => Math.Atan2(other.Y - Y, other.X - X);

        public Point Moved(double heading, double distance) =>
            new Point(X + distance * Math.Cos(heading), Y + distance * Math.Sin(heading));
    }

    /// <summary>A soldier or a grenade.</summary>
    public sealed class Thing {
        public Point Position;
        public double Health;

        public double DistanceTo(Thing other) => Position.DistanceTo(other.Position);
    }
}
