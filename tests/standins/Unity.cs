// A stand-in for Unity, written from its scripting reference. It has only what the tests use.
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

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

        public int GetInstanceID() => GetHashCode();

        public static void Destroy(Object doomed) => doomed.isDestroyed = true;

        public static implicit operator bool(Object tested) => !IsGone(tested);

        public static bool operator ==(Object left, Object right) => IsGone(left) ? IsGone(right) : ReferenceEquals(left, right);

        public static bool operator !=(Object left, Object right) => !(left == right);

        public override bool Equals(object other) => (other == null || other is Object) && this == (Object)other;

        public override int GetHashCode() => System.Runtime.CompilerServices.RuntimeHelpers.GetHashCode(this);

        private static bool IsGone(Object tested) => ReferenceEquals(tested, null) || tested.isDestroyed;
    }

    public partial class GameObject : Object {
        internal List<Component> Components { get; } = new List<Component>();

        public T AddComponent<T>() where T : Component {
            var added = System.Activator.CreateInstance<T>();
            added.gameObject = this;
            Components.Add(added);
            return added;
        }
    }

    public partial class Component : Object {
        public GameObject gameObject { get; internal set; }

        public T[] GetComponentsInChildren<T>(bool includeInactive) => gameObject.Components.OfType<T>().ToArray();
    }

    public class MonoBehaviour : Component {
        private readonly List<IEnumerator> coroutines = new List<IEnumerator>();

        /// <summary>It runs up to its first yield at once.</summary>
        public void StartCoroutine(IEnumerator routine) {
            if (routine.MoveNext()) {
                coroutines.Add(routine);
            }
        }

        /// <summary>Calls a method of the behaviour's by its name, whether or not it is public.</summary>
        public void SendMessage(string method) => GetType().GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(this, null);

        /// <summary>What the engine does in each frame. Unity has no such method.</summary>
        public void RunCoroutines() {
            foreach (IEnumerator routine in coroutines.ToArray()) {
                if (!routine.MoveNext()) {
                    coroutines.Remove(routine);
                }
            }
        }
    }

    public class TextAsset : Object {
        public TextAsset(string text) {
            this.text = text;
        }

        public string text { get; }
    }

    public static class Time {
        public static float deltaTime { get; set; } = 0.5f;
        public static float timeScale { get; set; } = 1;
    }

    public static class Debug {
        public static void Log(object message) => System.Console.WriteLine(message);

        public static void LogError(object message, Object context) => Log(message);
    }

    public sealed class SerializeField : System.Attribute { }

    public sealed class TooltipAttribute : System.Attribute {
        public TooltipAttribute(string tooltip) { }
    }

    public sealed class AddComponentMenu : System.Attribute {
        public AddComponentMenu(string menuName) { }
    }
}

namespace UnityEngine.Events {
    public class UnityEvent {
        private System.Action listeners;

        public void AddListener(System.Action listener) => listeners += listener;

        public void Invoke() => listeners?.Invoke();
    }

    public class UnityEvent<T> {
        private System.Action<T> listeners;

        public void AddListener(System.Action<T> listener) => listeners += listener;

        public void Invoke(T argument) => listeners?.Invoke(argument);
    }
}
