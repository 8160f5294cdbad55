// A stand-in for Unity, written from its scripting reference. It has only what the tests use.
using System.Collections;
using System.Collections.Generic;

#if UNITY_EDITOR
namespace UnityEditor {
    public static class Handles { }
}
#endif

namespace UnityEngine {
    /// <summary>Once it is destroyed, it is false and equals null.</summary>
    public class Object {
        private bool isDestroyed;

        public string name { get; set; }

        public static void Destroy(Object doomed) => doomed.isDestroyed = true;

        public static implicit operator bool(Object tested) => !IsGone(tested);

        public static bool operator ==(Object left, Object right) => IsGone(left) ? IsGone(right) : ReferenceEquals(left, right);

        public static bool operator !=(Object left, Object right) => !(left == right);

        public override bool Equals(object other) => (other == null || other is Object) && this == (Object)other;

        public override int GetHashCode() => System.Runtime.CompilerServices.RuntimeHelpers.GetHashCode(this);

        private static bool IsGone(Object tested) => ReferenceEquals(tested, null) || tested.isDestroyed;
    }

    public class MonoBehaviour : Object {
        private readonly List<IEnumerator> coroutines = new List<IEnumerator>();

        /// <summary>It runs up to its first yield at once.</summary>
        public void StartCoroutine(IEnumerator routine) {
            if (routine.MoveNext()) {
                coroutines.Add(routine);
            }
        }

        /// <summary>What the engine does in each frame. Unity has no such method.</summary>
        public void RunCoroutines() {
            foreach (IEnumerator routine in coroutines.ToArray()) {
                if (!routine.MoveNext()) {
                    coroutines.Remove(routine);
                }
            }
        }
    }

    public sealed class SerializeField : System.Attribute { }
}
