using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Text.RegularExpressions;

namespace Tests;

/// <summary>Writes what the assembly believes as static assertions, and has the compiler judge them.</summary>
internal static class HeaderTests
{
    private const BindingFlags Members = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
    private const string Includes = "#include <pixweld/render.h>\n#include <pixweld/tables.h>\n";

    private static readonly Type[] Types = typeof(Context).Assembly.GetTypes();
    private static readonly Type Native = Types.Single(type => type.Name == "Native");

    private static readonly Dictionary<string, string> Prefixes = new()
    {
        ["Status"] = "(ERROR)?", ["DeviceKind"] = "DEVICE", ["LogSeverity"] = "LOG", ["TextForm"] = "FORM",
        ["FrameMemory"] = "MEMORY", ["FrameFormat"] = "", ["AlphaForm"] = "ALPHA", ["ColorTransfer"] = "TRANSFER",
        ["ColorPrimaries"] = "PRIMARIES", ["YuvMatrix"] = "MATRIX", ["YuvRange"] = "RANGE", ["ChromaSiting"] = "SITING",
        ["FieldOrder"] = "FIELDS", ["ContextFlags"] = "CONTEXT", ["GraphFlags"] = "GRAPH",
    };

    private static readonly string[] NotBound =
    [
        "PXW_CHANNELS_MASK", "PXW_SAMPLE_MASK", "PXW_MEMORY_EXTERNAL", "PXW_MEMORY_STRIPS", "PXW_CONTEXT_CURRENT_GL",
        "PXW_BAKE_UNBOUNDED",
    ];

    internal static string IncludeFolder = "";

    public static void StructsMatch()
    {
        Type[] structs = [.. Types.Where(type => type.Name.StartsWith("pxw_", StringComparison.Ordinal))];
        That(structs.Length > 10);
        Compile("cc", "c", ["-fsyntax-only", "-Werror=missing-field-initializers"], structs.SelectMany(StructChecks));
    }

    public static void ConstantsMatchAndNoneIsMissing()
    {
        string headers = Compile("cc", "c", ["-E", "-P"], []);
        HashSet<string> unmatched = [.. Regex.Matches(headers, @"\bPXW_\w+").Select(match => match.Value)];
        List<string> checks = [Assertion($"PXW_MAX_PLANES == {Native.GetField("MaxPlanes")!.GetValue(null)}")];
        unmatched.Remove("PXW_MAX_PLANES");
        foreach (Type type in Types.Where(type => type.IsEnum))
        {
            foreach (string member in Enum.GetNames(type))
            {
                int value = (int)Enum.Parse(type, member);
                if ((member, value) == ("Unspecified", 0))
                {
                    continue;
                }
                string pattern = $"^PXW{Prefixes[type.Name]}{member.ToUpperInvariant()}$";
                string name = unmatched.SingleOrDefault(name => Regex.IsMatch(name.Replace("_", ""), pattern))
                    ?? throw new CheckFailure($"the headers have no {type.Name}.{member}");
                unmatched.Remove(name);
                checks.Add(Assertion($"{name} == {value}"));
            }
        }
        Same([], unmatched.Except(NotBound));
        Compile("cc", "c", ["-fsyntax-only"], checks);
    }

    /// <summary>Each type is reduced to what the calling convention sees, and so is what it points at.</summary>
    public static void FunctionsAndCallbacksMatch()
    {
        const string Shapes = """
            #include <type_traits>
            template <int> struct Int;
            template <class> struct To;
            template <class...> struct Function;
            template <class T> struct Shape { using type = std::conditional_t<std::is_integral_v<T>, Int<sizeof(T)>, T>; };
            template <> struct Shape<void> { using type = void; };
            template <class T> using shape = typename Shape<std::remove_cv_t<T>>::type;
            template <class T> struct Shape<T*> { using type = To<shape<T>>; };
            template <class R, class... A> struct Shape<R(A...)> { using type = Function<shape<R>, shape<A>...>; };
            #define OPAQUE(T) template <> struct Shape<T> { using type = void; };
            OPAQUE(pxw_context) OPAQUE(pxw_graph) OPAQUE(pxw_edit) OPAQUE(pxw_ticket) OPAQUE(pxw_render)
            """;
        string[] functions =
        [
            .. from method in Native.GetMethods(BindingFlags.Public | BindingFlags.Static)
               let shape = Function(method.ReturnType, method.GetParameters().Select(parameter => parameter.ParameterType))
               select $"static_assert(std::is_same_v<shape<decltype({method.Name})>, {shape}>);",
        ];
        That(functions.Length > 40);
        IEnumerable<string> fields =
            from type in Types
            where type.Name.StartsWith("pxw_", StringComparison.Ordinal)
            from field in type.GetFields(Members)
            where field.FieldType.IsFunctionPointer || (field.FieldType.IsPointer && field.FieldType != typeof(void*))
            select $"static_assert(std::is_same_v<shape<decltype({type.Name}::{field.Name})>, {Shape(field.FieldType)}>);";
        Compile("c++", "c++", ["-std=c++17", "-fsyntax-only"], [Shapes, .. functions, .. fields]);
    }

    private static IEnumerable<string> StructChecks(Type type)
    {
        yield return Assertion($"sizeof({type.Name}) == {SizeOf(type)}");
        FieldInfo[] fields = type.GetFields(Members);
        foreach (FieldInfo field in fields)
        {
            string member = $"(({type.Name}*)0)->{field.Name}";
            yield return Assertion($"offsetof({type.Name}, {field.Name}) == {OffsetOf(field)}");
            yield return Assertion($"sizeof({member}) == {SizeOf(field.FieldType)}");
            int isReal = field.FieldType == typeof(float) || field.FieldType == typeof(double) ? 1 : 0;
            yield return Assertion($"_Generic({member}, float: 1, double: 1, default: 0) == {isReal}");
        }
        // A field that C has gained inside its padding changes no size, but this leaves it out.
        yield return $"{type.Name} all_of_{type.Name} = {{{string.Join(", ", fields.Select(_ => "{0}"))}}};";
    }

    private static string Assertion(FormattableString truth) =>
        $"_Static_assert({FormattableString.Invariant(truth)}, \"\");";

    private static string Function(Type result, IEnumerable<Type> parameters) =>
        $"Function<{string.Join(", ", parameters.Prepend(result).Select(Shape))}>";

    private static string Shape(Type type) => type switch
    {
        { IsFunctionPointer: true } => $"To<{Function(type.GetFunctionPointerReturnType(), type.GetFunctionPointerParameterTypes())}>",
        { IsPointer: true } => $"To<{Shape(type.GetElementType()!)}>",
        { Name: "Void" or "Double" } => type.Name.ToLowerInvariant(),
        { IsPrimitive: true } or { IsEnum: true } => $"Int<{SizeOf(type)}>",
        _ => type.Name,
    };

    private static int SizeOf(Type type) => type.IsPointer || type.IsFunctionPointer
        ? nint.Size
        : (int)typeof(Unsafe).GetMethod(nameof(Unsafe.SizeOf))!.MakeGenericMethod(type).Invoke(null, null)!;

    /// <summary>In memory. Marshal.OffsetOf is about a marshalled copy, which the binding never makes.</summary>
    private static int OffsetOf(FieldInfo field)
    {
        var method = new DynamicMethod("", typeof(int), null, typeof(HeaderTests), skipVisibility: true);
        ILGenerator code = method.GetILGenerator();
        LocalBuilder value = code.DeclareLocal(field.DeclaringType!);
        code.Emit(OpCodes.Ldloca, value);
        code.Emit(OpCodes.Ldflda, field);
        code.Emit(OpCodes.Ldloca, value);
        code.Emit(OpCodes.Sub);
        code.Emit(OpCodes.Conv_I4);
        code.Emit(OpCodes.Ret);
        return (int)method.Invoke(null, null)!;
    }

    private static string Compile(string compiler, string language, string[] flags, IEnumerable<string> lines)
    {
        using var folder = new Folder();
        string source = folder.Write("check", Includes + string.Join('\n', lines) + '\n');
        (int exitCode, string output) = RunProgram(compiler, [.. flags, "-I", IncludeFolder, "-x", language, source]);
        That(exitCode == 0, string.Join('\n', output.Split('\n').Where(line => line.Contains("error") || line.Contains("assert"))));
        return output;
    }
}
